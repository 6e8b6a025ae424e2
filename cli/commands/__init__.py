"""One module per command, named after it and defining `command`."""
