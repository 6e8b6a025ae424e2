"""What a claim is, and what examining part of its cases yields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ..formats.files import PathLike
from ..graphs.orderly import labelled_dag_count, most_shards, shape_estimate


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    UNDECIDED = "undecided"
    NOT_APPLICABLE = "not-applicable"


class Options(NamedTuple):
    """What the user may vary in the paper's claims."""

    states: int = 2
    expand: bool = False


class Shard(NamedTuple):
    """Part `number` of the `parts` disjoint parts of the cases on n variables."""

    n: int
    number: int = 0
    parts: int = 1


@dataclass(frozen=True)
class Finding:
    """One case worth showing: a counterexample, a gap in a proof, or a witness."""

    text: str
    data: dict[str, Any] = field(default_factory=dict)
    """The same for programs, as JSON."""
    edges: int = 0
    refutes: bool = True
    """False when the case is only left open."""


@dataclass(frozen=True)
class Evidence:
    """What some shards showed. Adding two keeps the smaller failure."""

    covered: int = 0
    """The cases settled, by weight."""
    examined: int = 0
    """The cases computed; with shapes, fewer than are covered."""
    dropped: int = 0
    """The cases, by weight, that the claim's assumptions exclude."""
    failure: Finding | None = None
    witness: Finding | None = None

    def __add__(self, other: Evidence) -> Evidence:
        return Evidence(
            self.covered + other.covered,
            self.examined + other.examined,
            self.dropped + other.dropped,
            smallest(self.failure, other.failure),
            self.witness or other.witness,
        )


def smallest(*findings: Finding | None) -> Finding | None:
    """The first refutation with the fewest edges; failing that, the same among open cases."""
    return min(filter(None, findings), key=lambda f: (not f.refutes, f.edges), default=None)


def one_shard(n: int) -> int:
    return 1


def shape_shards(n: int, *, grain: int) -> int:
    """How many shards to cut the shapes into, when `grain` shapes are worth sending away.

    Past 32 shards, they first grow to eight grains, so that a long sweep has less to send.
    """
    grains = -(-shape_estimate(n) // grain)
    return min(most_shards(n), max(min(grains, 32), grains // 8))


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement about all cases of each size, and the pure function that examines a shard."""

    id: str
    statement: str
    source: str
    """Where it is claimed."""
    method: str
    """What is computed. A checkpoint is resumed only under the same words."""
    remains: str = ""
    """The step that no program takes, and that stays the paper's argument."""
    instance: Callable[[], str] = str
    """Works out one case for a reader."""
    examine: Callable[[Shard], Evidence]
    examine_sparser: Callable[[int, Shard], Evidence] | None = None
    """Examines only the cases with fewer edges than given, once a counterexample has so many."""
    least: int = 1
    """The least size at which it says anything."""
    limit: int
    shards: Callable[[int], int] = one_shard
    cases: Callable[[int], int] | None = labelled_dag_count
    """How many cases there are, known by other means: the weights must add up to it."""
    unit: str = "labelled DAGs"
    expected: Status = Status.PROVED
    establishes: Status = Status.PROVED
    """The status when no case fails."""
    can_refute: bool = True
    """False when a failed case shows only that this method does not work."""
    default_n: int = 4
    sized: bool = False
    """True when it was built for the size asked, and so runs exactly to its limit."""
    certify: Callable[[int, PathLike], object] | None = None
    """Writes the certificate of one size to a file."""


FIXED_EXAMPLES: dict[str, Any] = {"least": 3, "limit": 3, "sized": True, "cases": None}
"""The fields of a claim that is about particular examples, and so ignores n."""
