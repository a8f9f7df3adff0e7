"""Read a message once, into commands, and apply them."""
