"""Makes the shipped weights. Needs the `train` extra; nothing at run time imports it."""
