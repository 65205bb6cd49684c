"""One module for each family of commands: read the input, call `bot`, show the result."""
