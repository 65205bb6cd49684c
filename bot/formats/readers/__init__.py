"""One module for each format. Any module here is found, and must fit `reading.Reader`."""
