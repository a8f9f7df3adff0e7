"""The REST API's operations, by subject."""
