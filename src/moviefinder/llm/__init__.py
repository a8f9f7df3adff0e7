"""Language models: providers, prompts and tools."""
