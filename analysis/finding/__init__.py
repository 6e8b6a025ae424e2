"""The parts of `find` and `implies`: the request, the proofs, and the searches."""
