"""What each result says in words, for the command line and for `print`."""
