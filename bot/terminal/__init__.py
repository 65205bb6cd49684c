"""The commands that work in a terminal, with no token."""
