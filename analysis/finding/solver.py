"""z3 on the CPT polynomials, for fixed numbers of states.

The marginal of an answer on some variables factorises along a DAG, and meets the part of the
request that lies within them. So if z3 refutes that part, or only some of its goals, it refutes the
request at these numbers of states. Small parts come first, and goals are added as they are needed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, permutations
from typing import Any

from ...algebra.constraints import Constraints
from ...algebra.network import Network
from ...algebra.parametrisation import Parametrisation, cpt_row, domain
from ...algebra.sparse import SparseTable
from ...errors import LimitError
from ...graphs.bits import mask_of, set_bits
from ...graphs.dag import Dag
from ...graphs.dimension import dimension
from ...graphs.statement import Statement
from ...notation.expressions import fold, split_product
from ...notation.names import quote
from ...progress import Progress
from ..equations import poly
from .request import Elementary, Request, Sizes

MAX_SOLVER_VARIABLES = 6
MAX_SOLVER_PARAMETERS = 24
MAX_SOLVER_TEXT = 6_000
"""The characters in the polynomials of one statement."""
MAX_SOLVER_CALLS = 60
MAX_SOLVER_WORK = 150_000
"""z3's `rlimit` for one call. It counts steps, so the outcome does not depend on the clock."""
MAX_SOLVER_SECONDS = 30
"""A last guard. Rarely z3's numbers grow so long that it would never use up its steps."""
_GIVE_UP = 10


@dataclass(frozen=True)
class Refutation:
    """No distribution of these variables has these statements holding and those failing."""

    states: dict[str, int]
    holds: tuple[Statement, ...]
    fails: tuple[tuple[Statement, ...], ...]
    """In each group, at least one statement fails."""
    positive: bool

    def wording(self) -> Iterator[str | Statement]:
        sizes = ", ".join(f"{quote(node)}={count}" for node, count in self.states.items())
        yield f"z3 proved it for these numbers of states: {sizes}. In every "
        yield "strictly positive " * self.positive + "distribution of that size, if "
        yield from _joined(self.holds, " and ")
        yield ", then "
        for place, group in enumerate(self.fails):
            yield " or " * bool(place) + "(" * (len(group) > 1)
            yield from _joined(group, " and ")
            yield ")" * (len(group) > 1)
        yield ". More states may change the answer."


def _joined(statements: Sequence[Statement], word: str) -> Iterator[str | Statement]:
    for place, statement in enumerate(statements):
        yield from (word * bool(place), statement)


def solve(
    z3: Any, request: Request, sizes: Sizes, misses: Sequence[int], progress: Progress
) -> Refutation | SparseTable | None:
    """A refutation, a rational solution, or neither.

    `misses` lists the goals missed by some distributions in which all that is needed holds.
    """
    calls = MAX_SOLVER_CALLS
    for kept, goals in _parts(request, misses):
        orders = list(islice(permutations(kept), 120))
        if request.graph:
            orders.insert(0, tuple(v for v in request.graph.order if v in kept))
        graph = min(map(request.markov_graph, orders), key=lambda g: dimension(g, sizes))
        # The other variables are isolated, and their parameters occur in no polynomial.
        unused = sum(sizes[v] - 1 for v in range(len(sizes)) if v not in kept)
        if dimension(graph, sizes) - unused > MAX_SOLVER_PARAMETERS:
            continue
        problem = _Problem(z3, request, graph, sizes)
        equations = request.equations(graph, mask_of(kept))
        chosen = _hitting(goals, misses)
        while calls > 0:
            progress("solving", MAX_SOLVER_CALLS - calls, MAX_SOLVER_CALLS)
            outcome = problem.check(equations, [request.goals[g] for g in chosen])
            calls -= 1 if outcome is not None else MAX_SOLVER_CALLS // _GIVE_UP
            if outcome is False:
                return _refutation(request, graph, sizes, kept, equations, chosen)
            if not isinstance(outcome, Network):
                break
            if not (unmet := request.unmet(outcome.independencies()) & goals):
                if len(kept) == len(sizes):
                    return outcome.distribution().table
                break
            chosen.append(next(set_bits(unmet)))
        if calls <= 0:
            break
    return None


def _parts(request: Request, misses: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Sets of variables with the goals inside them, but for those that a known table satisfies."""
    n = len(request.nodes)
    spans = [
        mask_of({v for i, j, k in goal for v in (i, j, *set_bits(k))}) for goal in request.goals
    ]
    for size in range(2, min(n, MAX_SOLVER_VARIABLES) + 1):
        for kept in combinations(range(n), size):
            outside = ~mask_of(kept)
            goals = mask_of(g for g, span in enumerate(spans) if not span & outside)
            if goals and all(missed & goals for missed in misses):
                yield kept, goals


def _hitting(goals: int, misses: Sequence[int]) -> list[int]:
    """A few early goals that no known table meets together."""
    chosen = []
    while misses:
        chosen.append(max(set_bits(goals), key=lambda g: sum(m >> g & 1 for m in misses)))
        misses = [missed for missed in misses if not missed >> chosen[-1] & 1]
    return chosen


def _refutation(
    request: Request,
    graph: Dag,
    sizes: Sizes,
    kept: Sequence[int],
    equations: Sequence[Elementary],
    chosen: Sequence[int],
) -> Refutation:
    nodes = request.nodes
    states = {nodes[v]: sizes[v] for v in kept}
    holds = [
        *Dag(graph.edges, states).local_statements(),
        *(Statement.at(nodes, *s) for s in equations),
    ]
    fails = [tuple(Statement.at(nodes, *s) for s in request.goals[g]) for g in sorted(chosen)]
    return Refutation(states, tuple(dict.fromkeys(holds)), tuple(fails), request.positive)


class _Problem:
    def __init__(self, z3: Any, request: Request, graph: Dag, sizes: Sizes) -> None:
        self._z3, self._context, self._positive = z3, z3.Context(), request.positive
        self._graph, self._states = graph, dict(zip(graph.nodes, sizes, strict=True))
        self._systems: dict[Elementary, Constraints] = {}

    def check(
        self, equations: Sequence[Elementary], goals: Sequence[Sequence[Elementary]]
    ) -> Network | bool | None:
        """A rational solution; else whether there is a real one, or None if that is not known."""
        z3 = self._z3
        parameters: dict[str, dict[str, Any]] = {}
        for s in (*equations, *(s for goal in goals for s in goal)):
            if s not in self._systems:
                statement = Statement.at(self._graph.nodes, *s)
                try:
                    self._systems[s] = poly(self._graph, statement, states=self._states)
                except LimitError:
                    return None
            if sum(len(f.expression) for f in self._systems[s].polynomials) > MAX_SOLVER_TEXT:
                return None
            parameters |= self._systems[s].parameters
        entries = map(self._term, domain(parameters))
        formulas = [entry > 0 if self._positive else entry >= 0 for entry in entries]
        formulas += map(self._holds, equations)
        formulas += (z3.Or(*(z3.Not(self._holds(s)) for s in g), self._context) for g in goals)
        for reorder in (True, False):  # much depends on the order of the variables
            # z3's own strategy for this logic gives up on some tactics by the clock.
            solver = z3.Tactic("qfnra-nlsat", self._context).solver()
            # With ctrl_c, z3 would swallow an interrupt and answer "unknown".
            solver.set(rlimit=MAX_SOLVER_WORK, reorder=reorder, ctrl_c=False)
            solver.set(timeout=1000 * MAX_SOLVER_SECONDS)
            solver.add(*formulas)
            if (verdict := solver.check()) != z3.unknown:
                break
        if verdict != z3.sat:
            return False if verdict == z3.unsat else None
        model = solver.model()
        values = {s: model.eval(self._term(s), model_completion=True) for s in parameters}
        if not all(map(z3.is_rational_value, values.values())):
            return True
        return self._network({symbol: value.as_fraction() for symbol, value in values.items()})

    def _holds(self, statement: Elementary) -> Any:
        z3, context = self._z3, self._context
        products = (split_product(f.expression) for f in self._systems[statement].polynomials)
        zeros = (z3.Or(*(self._term(f) == 0 for f, _ in factors), context) for factors in products)
        return z3.And(*zeros, context)

    def _term(self, expression: str) -> Any:
        z3 = self._z3

        def atom(token: str) -> Any:
            return (z3.Real if token[0].isalpha() else z3.RealVal)(token, self._context)

        return fold(expression, atom, z3.Sum, z3.Product, lambda x, k: z3.Product([x] * k))

    def _network(self, values: dict[str, Fraction]) -> Network:
        """Rows that played no part are uniform."""
        model, cpts = Parametrisation(self._graph, self._states), {}
        for v, parents in enumerate(self._graph.parent_lists):
            uniform = Fraction(1, model.counts[v])
            rows = (model.row(v, cell) for cell in model.cells(parents))
            cpts[self._graph.nodes[v]] = (
                [self._graph.nodes[p] for p in parents],
                [cpt_row([values.get(symbol, uniform) for symbol in row]) for row in rows],
            )
        return Network(self._states, cpts)
