"""Build and change the index: set-up, refresh, own films and the doctor."""
