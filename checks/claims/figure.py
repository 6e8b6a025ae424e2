"""Figure 2: the plane on which two paths cancel, and Appendix C's remark about it."""

from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

import sympy

from ...algebra.figure_2 import MARKED_POINT, figure_2, figure_2_entries
from ...algebra.network import Network
from ...graphs.dag import Dag
from ...graphs.statement import Statement
from ..claim import FIXED_EXAMPLES, Claim, Evidence, Finding, Options, Shard, Status

_P1, _P2, _P3 = _SYMBOLS = sympy.symbols("p1 p2 p3")
_GRID = [Fraction(k, 10) for k in range(1, 10)]

# What the paper says, against which the computation is held.
PLANE = _P3 - _P1 / 4 - _P2
_CANCELLED = Statement("X", "Z")
_RIGHT_GRAPH = "X -> Y <- Z"
_Z_IS_0 = {"observed": Fraction(3, 10), "left": Fraction(5, 8), "right": Fraction(3, 10)}


def figure_2_claim(options: Options) -> Claim:
    return Claim(
        id="figure-2",
        statement="X _||_ Z holds on the plane p3 = p1/4 + p2. At the marked point nothing else "
        "holds, and the two graphs disagree about forcing Y = 0.",
        source="Figure 2",
        method="the polynomial of X _||_ Z in p1, p2 and p3; I(P) and both interventions exactly",
        remains="Nothing.",
        instance=_instance,
        examine=_examine_figure,
        unit="facts",
        **FIXED_EXAMPLES,
    )


def trapezoid(options: Options) -> Claim:
    return Claim(
        id="trapezoid",
        statement="That plane of Figure 2 holds all the unfaithful states of the cube.",
        source="Appendix C",
        method="I(P) exactly, at the points of a grid inside the cube, until one refutes it",
        remains="Nothing. The remark is false; the unfaithful states are still nowhere dense.",
        instance=_instance,
        examine=_examine_trapezoid,
        unit="points",
        expected=Status.REFUTED,
        establishes=Status.TESTED,
        **FIXED_EXAMPLES,
    )


def _vanishing(statement: Statement) -> Any:
    """The polynomial in p1, p2 and p3 of an unconditional statement, without its content."""
    entries = figure_2_entries(*_SYMBOLS)

    def all_one(nodes: tuple[str, ...]) -> Any:
        total = 0
        for cell in product((0, 1), repeat=len(entries)):
            value = dict(zip(entries, cell, strict=True))
            if all(value[node] for node in nodes):
                ones = {
                    node: column[sum(value[p] << k for k, p in enumerate(reversed(parents)))]
                    for node, (parents, column) in entries.items()
                }
                total += prod(p if value[node] else 1 - p for node, p in ones.items())
        return total

    minor = all_one(statement.variables) - all_one(statement.left) * all_one(statement.right)
    return sympy.Poly(minor, *_SYMBOLS).monic().as_expr()


def _z_is_0() -> dict[str, Fraction]:
    left = figure_2(*MARKED_POINT)
    right = Network.along(Dag.parse(_RIGHT_GRAPH), left.distribution())
    networks = {
        "observed": left,
        "left": left.intervene({"Y": 0}),
        "right": right.intervene({"Y": 0}),
    }
    return {name: net.distribution().probability({"Z": 0}) for name, net in networks.items()}


def _on_plane(point: tuple[Fraction, ...]) -> bool:
    return bool(PLANE.subs(dict(zip(_SYMBOLS, point, strict=True))) == 0)


def _examine_figure(shard: Shard) -> Evidence:
    holding, ratio = (
        figure_2(*MARKED_POINT).independencies(),
        sympy.cancel(_vanishing(_CANCELLED) / PLANE),
    )
    facts = {
        f"{_CANCELLED} holds exactly on the plane": ratio.is_Rational and ratio != 0,
        "the marked point is on the plane": _on_plane(MARKED_POINT),
        f"only {_CANCELLED} holds at the marked point": list(holding) == [_CANCELLED],
        "the right graph is faithful there": Dag.parse(_RIGHT_GRAPH).independencies() == holding,
    } | {f"P(Z=0) is {_Z_IS_0[case]} ({case})": p == _Z_IS_0[case] for case, p in _z_is_0().items()}
    failure = next(
        (Finding(f"it is false that {f}") for f, true in facts.items() if not true), None
    )
    return Evidence(len(facts), len(facts), failure=failure)


def _examine_trapezoid(shard: Shard) -> Evidence:
    for count, point in enumerate(product(_GRID, repeat=3), 1):
        network = figure_2(*point)
        extra = next(iter(network.independencies() - network.graph.independencies()), None)
        if extra and not _on_plane(point):
            text = f"{extra} holds at ({', '.join(map(str, point))}), which is off that plane"
            if not extra.given:
                text += f"; it holds wherever {_vanishing(extra)} = 0"
            data = {"statement": extra.to_json(), "network": network.to_json()}
            return Evidence(count, count, failure=Finding(text, data))
    return Evidence(count, count)


def _instance() -> str:
    planes = (f"{s} holds where {_vanishing(s)} = 0" for s in (_CANCELLED, Statement("Y", "Z")))
    z = _z_is_0()
    return (
        f"{', and '.join(planes)}. At the marked point P(Z=0) = {z['observed']}; forcing Y = 0 "
        f"makes it {z['left']} on the left and {z['right']} on the right."
    )
