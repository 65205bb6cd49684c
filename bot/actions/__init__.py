"""Work of several steps that commands and the command line share."""
