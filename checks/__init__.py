"""Claims, and the sweep that settles them over all graphs of a size."""
