"""Each user's marks and imported histories."""
