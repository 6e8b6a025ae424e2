"""DAGs, statements, independence models, and all that follows from d-separation."""
