"""Fine-tune the transformer that reads messages."""
