"""What a user's claim ranges over: the cases of each size, with their weights, cut into shards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import comb, prod
from typing import Any

from ..analysis.structure import structures
from ..errors import InputError, LimitError, whole_number
from ..graphs.batch import to_dags
from ..graphs.enumeration import classes, dags, shapes
from ..graphs.labelled import dag_batches, one_per_class
from ..graphs.orderly import (
    MAX_SHAPE_NODES,
    labelled_dag_count,
    most_shards,
    shape_batches,
    shape_estimate,
)
from ..graphs.statement import Statement
from ..notation.names import letters
from .claim import Shard
from .listing import Listing

_KEPT_AT_ONCE = 50_000

Weighted = Iterable[tuple[Any, int]]


@dataclass(frozen=True, kw_only=True)
class Factor:
    """The values of one parameter."""

    unit: str
    values: Callable[[Shard], Weighted]
    visits: Callable[[int], int]
    """How many values there are; a lower bound unless that is also their `weight`."""
    weight: Callable[[int], int] | None
    parts: Callable[[int], int]
    """Into how many shards they are worth cutting, at most."""
    kind: str | None = None
    """Their class, if they are immutable and each relabelling of one is among them."""


@dataclass(frozen=True)
class Domain:
    """Every combination of one value from each factor, all on the same variables."""

    factors: tuple[Factor, ...]

    @classmethod
    def of(cls, *sources: "Source") -> "Domain":
        factors = [factor for source in sources for factor in _factors(source)]
        if not factors:
            raise InputError("forall needs something to range over, such as dp.dags")
        if _SHAPES in factors:
            if not all(factor.kind for factor in factors):
                raise InputError("dp.shapes beside your own function can miss cases; use dp.dags")
            # One relabelling can bring only one graph of a case to its shape.
            first = factors.index(_SHAPES) + 1
            factors[first:] = [_DAGS if factor is _SHAPES else factor for factor in factors[first:]]
        return cls(tuple(factors))

    @property
    def unit(self) -> str:
        units = [factor.unit for factor in self.factors]
        return f"pairs of {units[0]}" if units == units[:1] * 2 else " × ".join(units)

    @property
    def is_counted(self) -> bool:
        """Whether `visits` is exact."""
        return all(factor.visits == factor.weight for factor in self.factors)

    @property
    def is_rising(self) -> bool:
        """Whether the first value of a case never has fewer edges than that of the one before."""
        return self.factors[0].values in (_dag_values, _class_values)

    @property
    def has_shapes_to_offer(self) -> bool:
        return _DAGS in self.factors and _SHAPES not in self.factors

    @property
    def weight(self) -> Callable[[int], int] | None:
        """What the weights of each size must add up to, where that is known by other means."""
        weights = [factor.weight for factor in self.factors if factor.weight]
        return partial(_product, weights) if len(weights) == len(self.factors) else None

    def visits(self, n: int) -> int:
        return _product([factor.visits for factor in self.factors], n)

    def shards(self, n: int) -> int:
        """Many even for few cases, since a user's function may be slow."""
        visits = self.visits(n)
        return min(self.factors[0].parts(n), max(1, min(visits // 64, 32), visits // 200_000))

    def cases(self, shard: Shard) -> Iterator[tuple[tuple[Any, ...], int]]:
        """The values and the weight of each case. Only the first factor is cut."""
        first, *others = self.factors
        cases: Iterator[Any] = (((value,), weight) for value, weight in first.values(shard))
        for factor in others:
            cases = _extended(cases, factor, Shard(shard.n))
        return cases


Source = Domain | Callable[[int], Iterable[Any]]


def pairs(source: Source) -> Domain:
    """All ordered pairs, for `forall` to fill two parameters with.

    With `shapes`, the second graph runs over all labelled DAGs, so that no pair is missed.

    >>> pairs(dags).visits(3), len(list(pairs(shapes).cases(Shard(3))))
    (625, 150)
    """
    return Domain.of(source, source)


def statements(n: int) -> Iterator[Statement]:
    """Every statement on n variables, shortest first, each with its sides in both orders.

    >>> [str(s) for s in statements(2)]
    ['A _||_ B', 'B _||_ A']
    """
    if (n := whole_number(n, "the number of variables", least=1)) > MAX_SHAPE_NODES:
        raise LimitError(f"statements are listed on up to {MAX_SHAPE_NODES} variables, not {n}")
    left, right, given, unused = range(4)
    roles = sorted(product(range(4), repeat=n), key=lambda role: -role.count(unused))
    return (
        Statement.from_sorted(
            *(
                tuple(name for name, own in zip(letters(n), role, strict=True) if own == part)
                for part in (left, right, given)
            )
        )
        for role in roles
        if left in role and right in role
    )


def _listed(function: Callable[[int], Iterable[Any]], unit: str, kind: str | None) -> Factor:
    own = Listing(function)
    return Factor(
        unit=unit, values=own.values, visits=own.count, weight=own.count, parts=own.parts, kind=kind
    )


def _factors(source: Any) -> tuple[Factor, ...]:
    if isinstance(source, Domain):
        return source.factors
    if not callable(source):
        raise InputError(
            "forall ranges over functions of n: write dp.dags and up_to=4, not dp.dags(4)"
        )
    if source is pairs:
        raise InputError("say of what: dp.pairs(dp.dags)")
    return (_KNOWN.get(source) or _listed(source, "cases", None),)


def _extended(cases: Iterator[Any], factor: Factor, whole: Shard) -> Iterator[Any]:
    # A user's values are made anew each time, in case the claim changes them.
    keep = factor.kind and factor.visits(whole.n) <= _KEPT_AT_ONCE
    kept = list(factor.values(whole)) if keep else None
    for values, weight in cases:
        for value, own_weight in kept or factor.values(whole):
            yield (*values, value), weight * own_weight


def _product(counts: list[Callable[[int], int]], n: int) -> int:
    return prod(count(n) for count in counts)


def _dag_values(shard: Shard) -> Weighted:
    return ((dag, 1) for batch in dag_batches(*shard) for dag in to_dags(batch))


def _shape_values(shard: Shard) -> Weighted:
    for batch, weights in shape_batches(*shard):
        yield from zip(to_dags(batch), weights.tolist(), strict=True)


def _class_values(shard: Shard) -> Weighted:
    return ((g.cpdag(), 1) for batch in dag_batches(*shard) for g in to_dags(one_per_class(batch)))


def _class_estimate(n: int) -> int:
    """At the sizes within reach, a class has fewer than four members on average."""
    return -(-labelled_dag_count(n) // 4)


def _statement_count(n: int) -> int:
    """Each variable has one of four roles, and neither side is empty."""
    return int(4**n - 2 * 3**n + 2**n)


def _skeleton_parts(n: int) -> int:
    return 1 << min(comb(n, 2), 16)


_DAGS = Factor(
    unit="labelled DAGs",
    values=_dag_values,
    visits=labelled_dag_count,
    weight=labelled_dag_count,
    parts=_skeleton_parts,
    kind="Dag",
)
_SHAPES = replace(_DAGS, values=_shape_values, visits=shape_estimate, parts=most_shards)
_KNOWN: dict[object, Factor] = {
    dags: _DAGS,
    shapes: _SHAPES,
    classes: Factor(
        unit="classes",
        values=_class_values,
        visits=_class_estimate,
        weight=None,
        parts=_skeleton_parts,
        kind="Cpdag",
    ),
    structures: _listed(structures, "structures", "Structure"),
    statements: replace(
        _listed(statements, "statements", "Statement"),
        visits=_statement_count,
        weight=_statement_count,
    ),
}
