"""Rational bounds on total variation between Gaussian distributions, which is not rational."""

from fractions import Fraction
from math import isqrt

from .covariance import Correlation
from .linear_model import LinearModel


def distance_bound(original: LinearModel, moved: LinearModel) -> Fraction:
    """No less than the total variation, for two models that differ only in coefficients.

    Their KL divergence is the sum over the nodes of E[(change in the mean)^2] / (2 * variance),
    and by Pinsker's inequality the total variation is at most the square root of half of that.
    """
    rows, divergence = original.covariance().rows, Fraction(0)
    for old, new, variance in zip(
        original.equations, moved.equations, original.variance_list, strict=True
    ):
        change = [(parent, new[parent] - old[parent]) for parent in old]
        divergence += sum(a * b * rows[p][q] for p, a in change for q, b in change) / (2 * variance)
    return _root_between(divergence / 2)[1] if divergence else divergence


def radius_of(dependence: Correlation) -> Fraction:
    """Every distribution in which the statement holds is at least this far away.

    Let P* be P with the two variables made independent given the set. The signs of their residuals
    agree with probability 1/2 in P*, and 1/2 + arcsin(r)/pi in P, so TV(P, P*) >= |r|/pi. And if
    the statement holds in Q, then TV(Q, P*) <= 3 TV(P, Q). Hence TV(P, Q) >= |r|/(4 pi) > |r|/13.
    """
    return _root_between(dependence.squared / 13**2)[0]


def _root_between(square: Fraction) -> tuple[Fraction, Fraction]:
    """Two decimals of three digits around the square root of a positive number."""
    zeros = square.denominator.bit_length() - square.numerator.bit_length()
    scale = 10 ** max(zeros * 3 // 20, 0)  # a little short, since 100 is under 2^(20/3)
    while (root := isqrt(int(square * scale**2))) < 100:
        scale *= 10
    return Fraction(root, scale), Fraction(root + 1, scale)
