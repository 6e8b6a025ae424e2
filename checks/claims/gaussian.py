"""d-separation against the covariance minors of linear models (the conjecture of section 7)."""

from functools import partial

from ...algebra.gaussian import points
from ...formats.files import PathLike
from ...graphs.dag import Dag
from ...graphs.orderly import MAX_SHAPE_NODES
from ..claim import Claim, Evidence, Options, Shard, shape_shards
from ..proofs import prove_shard

_POINTS = [partial(points.violated, seed=seed) for seed in range(12)]


def gaussian_entailment(options: Options) -> Claim:
    """A split factorises the density of the ancestors just as it does a table."""
    return Claim(
        id="gaussian-entailment",
        statement="A statement is d-separated exactly when its covariance minor is zero as a "
        "polynomial in the coefficients and variances of a linear Gaussian model.",
        source="Section 7",
        method="a split for each d-separated statement, and one linear model with whole "
        "parameters that violates all the others",
        remains="The same for any number of variables; and the conjecture's statistical half, "
        "a test of partial correlations that converges locally uniformly.",
        instance=_instance,
        certify=_certify,
        examine=_by_splits_and_points,
        limit=MAX_SHAPE_NODES,
        shards=partial(shape_shards, grain=16_000),
    )


def _by_splits_and_points(shard: Shard) -> Evidence:
    return prove_shard(_POINTS, shard)


def _certify(n: int, path: PathLike) -> None:
    from ...analysis.certificates import certify_sweep

    certify_sweep("gaussian-entailment", n, None, path)


def _instance() -> str:
    from ...algebra.gaussian.linear_model import faithful_linear_model
    from ...analysis.equations import polynomials

    graph = Dag.parse("A -> B -> C; A -> C")
    [minor], point = polynomials(graph, "A _||_ C", gaussian=True), faithful_linear_model(graph)
    values = ", ".join(f"{a} -> {b}: {number}" for (a, b), number in point.coefficients.items())
    return (
        f"In [{graph}], the minor of A _||_ C is {minor}. With unit variances and these "
        f"coefficients ({values}), the covariance of A and C is {point.covariance().rows[0][2]}, "
        f"and the number of statements that hold is {len(point.independencies())}."
    )
