"""Tests on data, the learner, and simulation."""
