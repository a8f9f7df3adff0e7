"""Makes the shipped weights. Needs torch; nothing at run time imports it."""
