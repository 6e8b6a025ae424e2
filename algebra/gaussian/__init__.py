"""The second parametrisation: linear models with Gaussian noise."""
