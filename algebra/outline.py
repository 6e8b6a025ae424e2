"""A piece without its names: all that its polynomials depend on, up to renaming symbols."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice, product
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from ..graphs.paths import reachable
from .parametrisation import Cell, Nodes, Parametrisation, cpt_row
from .pieces import Piece


class Outline(NamedTuple):
    """Variables are numbered from 0: first the hinges whose CPTs lie elsewhere, then the owners."""

    counts: tuple[int, ...]
    parents: tuple[Nodes, ...]
    """Those that are not given."""
    borrowed: int
    given: Nodes
    """The owners that are given."""
    left: Nodes
    right: Nodes
    on_hinge: bool

    @classmethod
    def of(cls, model: Parametrisation, piece: Piece) -> Outline:
        owners, given, parent_lists = piece.owners, piece.given, model.dag.parent_lists
        borrowed = [v for v in piece.left + piece.right if v not in owners]
        place = {v: k for k, v in enumerate((*borrowed, *owners))}
        parents = [tuple([place[p] for p in parent_lists[v] if p not in given]) for v in owners]
        return cls(
            tuple([model.counts[v] for v in place]),
            ((),) * len(borrowed) + tuple(parents),
            len(borrowed),
            tuple([place[v] for v in owners if v in given]),
            tuple([place[v] for v in piece.left]),
            tuple([place[v] for v in piece.right]),
            piece.on_hinge,
        )

    @property
    def owners(self) -> range:
        return range(self.borrowed, len(self.counts))

    def symbol_count(self) -> int:
        counts = self.counts
        return sum(
            [(counts[v] - 1) * prod([counts[p] for p in self.parents[v]]) for v in self.owners]
        )

    def estimate(self, *, expanded: bool) -> int:
        """About how many terms the longest polynomial has. It errs on the high side."""
        counts, given, ends = self.counts, set(self.given), self.left + self.right
        at_zero = prod([counts[v] for v in given]) if expanded else 1

        def size(fixed: Nodes) -> int:
            """Of T at one state of some ends. A CPT that nothing depends on sums to one."""
            held = given.union(fixed)
            summed = reachable(held, self.parents) - held
            bound = prod([2 * counts[v] - 1 for v in summed])
            # Counting as if no two nodes shared an ancestor is closer on graphs like trees.
            all_states: dict[int, int] = {}
            unfolded = 1
            for v in sorted(held | summed):
                one_state = prod([all_states.get(p, 1) for p in self.parents[v]])
                if v in held:
                    unfolded = min(bound, unfolded * one_state)
                else:
                    all_states[v] = min(bound, 1 + 2 * (counts[v] - 1) * one_state)
            return at_zero * unfolded

        if self.right:
            both = size(ends)
            by_totals = both * size(()) + size(self.left) * size(self.right)
            owned = [v for v in ends if v >= self.borrowed]
            return min(by_totals, 2 * both**2 * prod([2 * counts[v] - 2 for v in owned]))
        terms = size(ends)
        if not expanded:
            return 2 * terms
        if not ends:
            return terms * (terms + 1) // 2
        return terms * (2 * terms if self.on_hinge else size(()))

    def tables(self, one: Any, symbols: Sequence[Any], *, with_zero: bool) -> dict[Cell, Any]:
        """T in any ring, by the states of the given owners and the ends.

        The given owners are at states 0 and 1 or, unless `with_zero`, at 1 alone, keyed as 0.
        """
        counts, unused = self.counts, iter(symbols)
        shown = self.given + self.left + self.right
        last_use = {u: v for v in self.owners for u in (*self.parents[v], v)}
        axes = tuple(range(self.borrowed))
        table = dict.fromkeys(product((0, 1), repeat=self.borrowed), one)
        for v in self.owners:  # multiply in its CPT, and sum out what no later CPT uses
            first, last = (0 if with_zero else 1 % counts[v], 2) if v in self.given else (0, None)
            rows = {
                cell: list(enumerate(cpt_row(list(islice(unused, counts[v] - 1)))[first:last]))
                for cell in product(*[range(counts[p]) for p in self.parents[v]])
            }
            row_of = selector([axes.index(p) for p in self.parents[v]])
            axes += (v,)
            kept = [k for k, u in enumerate(axes) if u in shown or last_use[u] != v]
            key_of = selector(kept if v < self.owners[-1] else [axes.index(u) for u in shown])
            grown = defaultdict[Cell, list[Any]](list)
            for cell, value in table.items():
                for state, entry in rows[row_of(cell)]:
                    grown[key_of((*cell, state))].append(value * entry)
            table, axes = {key: _total(parts) for key, parts in grown.items()}, key_of(axes)
        return table


def _total(parts: list[Any]) -> Any:
    """Adding by halves copies each term far less often than a running sum."""
    if (half := len(parts) // 2) == 0:
        return parts[0]
    return _total(parts[:half]) + _total(parts[half:])


def selector(places: Sequence[int]) -> Callable[[Cell], Cell]:
    """As `itemgetter`, but it always returns a tuple."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1 or None) if places else slice(0))
