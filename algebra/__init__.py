"""Parametrisations, their polynomials, and exact points on them."""
