"""The film record, the sources it is merged from, and its storage."""
