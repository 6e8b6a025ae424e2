"""Names and one-line notations as strings. Nothing here knows what a graph is."""
