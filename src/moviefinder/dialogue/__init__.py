"""Read what the user says and word the replies, with no language model."""
