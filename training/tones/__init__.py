"""The model-labelled tones of well-known films, and the head that carries them to the rest."""
