"""Answer questions about a film."""
