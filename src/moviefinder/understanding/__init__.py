"""Work out what a message asks for."""
