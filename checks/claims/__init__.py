"""The paper's claims. Each is a function from options to a `Claim`, named in the registry."""
