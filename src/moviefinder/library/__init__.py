"""What users bring: their tastes, their viewing histories and films of their own."""
