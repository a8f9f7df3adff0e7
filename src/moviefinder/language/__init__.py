"""Words, dates and titles as text."""
