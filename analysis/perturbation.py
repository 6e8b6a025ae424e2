"""`perturb`: the faithful states are dense (Lemma A.15) and open (Lemma A.13), made concrete."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from ..algebra.exact import Number, fraction
from ..algebra.gaussian.linear_model import LinearModel, jittered
from ..algebra.gaussian.nearness import distance_bound, radius_of
from ..algebra.generic import attempts
from ..algebra.network import Network
from ..algebra.weakest import weakest_dependence
from ..errors import InputError, LimitError
from ..formats.files import PathLike
from ..formats.reading import network_of, read_probabilities
from ..graphs.model import IndependenceModel
from ..graphs.statement import Statement
from ..notation.names import quote
from ..notation.numbers import in_full, roughly

MAX_DIGITS = 100


@dataclass(frozen=True, repr=False)
class Perturbation:
    network: Network | LinearModel
    """Faithful, on the same graph."""
    distance: Fraction
    """Its total variation from the original. For a linear model, an upper bound on that."""
    radius: Fraction
    """Every distribution of the graph strictly within this distance of it is faithful."""
    weakest: Statement | None
    """The statement that sets the radius."""

    def to_json(self) -> dict[str, Any]:
        return {
            "network": self.network.to_json(),
            "distance": in_full(self.distance),
            "radius": in_full(self.radius),
            "weakest": self.weakest and self.weakest.to_json(),
        }

    def __repr__(self) -> str:
        bound = "at most " * isinstance(self.network, LinearModel)
        moved = f"A faithful network at distance {bound}{roughly(self.distance)}."
        lines = [
            moved if self.distance else "The network is already faithful.",
            f"Every distribution of its graph nearer than {roughly(self.radius)} is faithful.",
        ]
        return "\n".join(lines + [f"Weakest dependence: {self.weakest}"] * bool(self.weakest))


def perturb(
    network: Network | LinearModel | PathLike, *, within: Number | float, format: str | None = None
) -> Perturbation:
    """A faithful network or linear model on the same graph, at a total variation below `within`.

    >>> from dagproof.algebra.figure_2 import MARKED_POINT, figure_2
    >>> moved = perturb(figure_2(*MARKED_POINT), within="1/100")
    >>> moved.network.holds("X _||_ Z"), 0 < moved.distance < Fraction(1, 100)
    (False, True)
    """
    original = read_probabilities(network, format=format)
    epsilon = fraction(str(within) if isinstance(within, float) else within)
    if epsilon <= 0:
        raise InputError(f"--within must be above 0, not {roughly(epsilon)}")
    if epsilon < Fraction(1, 10**MAX_DIGITS):
        raise LimitError(f"--within is limited to 1e-{MAX_DIGITS} and above")
    if isinstance(original, LinearModel):
        return _perturb_linear(original, epsilon)
    original = network_of(original)
    for node, states in original.states.items():
        if len(states) == 1 and original.graph.parents(node) | original.graph.children(node):
            raise InputError(
                f"{quote(node)} has one state, so no network on this graph is faithful"
            )
    moved, holding = nearby_faithful(original, epsilon)
    weakest = weakest_dependence(moved.distribution(), holding)
    radius = weakest.l1 / 8 if weakest else Fraction(1)
    return Perturbation(
        moved, original.distance(moved), radius, weakest.statement if weakest else None
    )


def _perturb_linear(model: LinearModel, epsilon: Fraction) -> Perturbation:
    """Only coefficients move. The bound on the distance is proportional to their step."""
    moved, step, seeds = model, Fraction(1), attempts()
    while moved.independencies() != model.graph.independencies():
        seed = next(seeds)
        while distance_bound(model, moved := jittered(model, step, seed)) >= epsilon:
            step /= 10
    weakest = moved.covariance().weakest_dependence()
    radius = radius_of(weakest) if weakest else Fraction(1)
    return Perturbation(
        moved, distance_bound(model, moved), radius, weakest.statement if weakest else None
    )


def nearby_faithful(network: Network, epsilon: Fraction) -> tuple[Network, IndependenceModel]:
    """A faithful network nearer than epsilon, with its I(P). A faithful one stays as it is."""
    # Each row moves by at most `share`, so the joint moves by at most n times that.
    share = Fraction(1, 10)
    while share * len(network.nodes) >= epsilon:
        share /= 10
    candidate, seeds = network, attempts()
    while (holding := candidate.independencies()) != network.graph.independencies():
        seed = next(seeds)
        candidate = _mixed(network, share, Random(seed), parts=100 * 10**seed)
    return candidate, holding


def _mixed(network: Network, share: Fraction, random: Random, *, parts: int) -> Network:
    """Each row mixed with a random positive one. Decimals stay decimals."""
    while parts < max(map(len, network.state_lists)):
        parts *= 10

    def mix(row: tuple[Fraction, ...]) -> list[Fraction]:
        cuts = [0, *sorted(random.sample(range(1, parts), len(row) - 1)), parts]
        noise = (Fraction(high - low, parts) for low, high in pairwise(cuts))
        return [(1 - share) * p + share * q for p, q in zip(row, noise, strict=True)]

    cpts = {node: (parents, map(mix, rows)) for node, (parents, rows) in network.cpts.items()}
    return Network(network.states, cpts)
