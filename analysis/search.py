"""`find` and `implies`: a distribution with the independences that you ask for, or a proof of none.

A search may use any heuristic, since I(P) of its answer is recomputed exactly. "Impossible" comes
only from `finding.refutation`, for all numbers of states, or from `finding.solver`, for fixed ones.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import TypeVar

from ..algebra.distribution import Distribution
from ..algebra.parametrisation import States, state_counts
from ..algebra.sparse import SparseTable
from ..errors import DagproofError, InputError, LimitError, import_extra
from ..formats.reading import Source, read_graph
from ..graphs.cpdag import as_dag
from ..graphs.dag import Dag
from ..graphs.derivation import INTERSECTION, Step
from ..graphs.statement import Statement, Statements, as_names, as_statements, locate
from ..notation.arrows import parse_names
from ..progress import Progress, silent
from .finding.hunt import Hunt
from .finding.refutation import ATLAS, refute
from .finding.request import Request
from .finding.results import Finding, Implication, Outcome, Wording

MAX_SEARCH_VARIABLES = 12
MAX_SEARCH_CELLS = 100_000

Answer = TypeVar("Answer", bound=Finding)


def find(
    graph: Source | None = None,
    *,
    variables: str | Iterable[str] = (),
    holds: Statements = (),
    fails: Statements = (),
    exactly: bool = False,
    states: States | None = None,
    positive: bool = False,
    format: str | None = None,
    progress: Progress = silent,
) -> Finding:
    """A distribution, Markov to `graph`, in which these statements hold and those fail.

    With `exactly`, nothing holds beyond the semigraphoid closure of `holds` and the graph. Any
    numbers of states will do unless `states` is given. `variables` adds to those that are named.

    >>> chain = dict(graph="X -> Y -> Z", holds="X _||_ Z", exactly=True)
    >>> list(find(**chain).distribution.independencies())
    [Statement.parse('X _||_ Z'), Statement.parse('X _||_ Z | Y')]
    """
    dag = None if graph is None else as_dag(read_graph(graph, format=format))
    request = _request(dag, variables, holds, fails, exactly, states, positive)
    return _answer(Finding, request, progress)


def implies(
    premises: Statements,
    conclusion: Statement | str,
    *,
    states: States | None = None,
    positive: bool = False,
    progress: Progress = silent,
) -> Implication:
    """Whether the conclusion holds in every distribution in which the premises hold.

    >>> intersection = ["A _||_ B | C", "A _||_ C | B"], "A _||_ B, C"
    >>> len(implies(*intersection).distribution), implies(*intersection, positive=True).implied
    (2, True)
    """
    request = _request(None, (), premises, [conclusion], False, states, positive)
    return _answer(Implication, request, progress)


def _request(
    graph: Dag | None,
    variables: str | Iterable[str],
    holds: Statements,
    fails: Statements,
    exactly: bool,
    states: States | None,
    positive: bool,
) -> Request:
    holding, failing = as_statements(holds), as_statements(fails)
    declared = parse_names(variables) if isinstance(variables, str) else list(variables)
    named = [name for statement in (*holding, *failing) for name in statement.variables]
    if graph:
        locate([*declared, *named], graph.index)
    if not (nodes := graph.nodes if graph else as_names([*declared, *named])):
        raise InputError("there are no variables; give --graph, --variables, --holds or --fails")
    if len(nodes) > MAX_SEARCH_VARIABLES:
        raise LimitError(
            f"examples and derivations are limited to {MAX_SEARCH_VARIABLES} variables, not "
            f"{len(nodes):,}; leave some out, or let one stand for several that occur together"
        )
    sizes = None if states is None else state_counts(nodes, states)
    return Request(nodes, graph, holding, failing, exactly, sizes, positive)


def _answer(result: type[Answer], request: Request, progress: Progress) -> Answer:
    if steps := refute(request):
        rests_on, wording = _derived(request, steps, is_implication=result is Implication)
        return result(request, Outcome.IMPOSSIBLE, wording, None, rests_on, steps)
    if request.sizes and prod(request.sizes) > MAX_SEARCH_CELLS:
        raise LimitError(
            f"with these numbers of states a table has more than the limit of "
            f"{MAX_SEARCH_CELLS:,} cells; ask for fewer, or leave out --states"
        )
    hunt, note = Hunt(request, progress), ""
    found = hunt.quickly()
    # The solver's second turn is told by the longer search which goals are hard to meet.
    for search in (hunt.thoroughly, hunt.lastly):
        if found:
            break
        verdict, note = _solve(request, list(hunt.samples), progress)
        if isinstance(verdict, tuple):
            return result(request, Outcome.IMPOSSIBLE, verdict, None, "solver")
        found = search(verdict)
    if found:
        return result(request, Outcome.FOUND, (_described(request, found),), found)
    words = "No example and no proof was found within the bound on work."
    return result(request, Outcome.UNDECIDED, (words + note,))


def _solve(
    request: Request, misses: list[int], progress: Progress
) -> tuple[Wording | SparseTable | None, str]:
    """The solver's refutation or solution, and a note if it is not installed."""
    if not request.sizes:
        return None, ""
    try:
        z3 = import_extra("z3", extra="solve")
    except DagproofError as error:
        return None, f" The solver might settle it, but {error}."
    from .finding.solver import Refutation, solve

    verdict = solve(z3, request, request.sizes, misses, progress)
    return tuple(verdict.wording()) if isinstance(verdict, Refutation) else verdict, ""


def _described(request: Request, found: Distribution) -> str:
    cells = f"{len(found):,} non-zero cell{'s' * (len(found) > 1)}"
    words = f"This distribution has {cells}; its independences were recomputed exactly."
    hint = " Nothing had to fail; to ask for dependences, add --fails or --exactly."
    return words + hint * (not request.fails and not request.exactly)


def _derived(
    request: Request, steps: tuple[Step, ...], *, is_implication: bool
) -> tuple[str, Wording]:
    rules, last = {step.rule for step in steps}, steps[-1].statement
    rests_on = "graphoid" if INTERSECTION in rules else "semigraphoid"
    words = f" follows by the {rests_on} axioms{' and the atlas' * (ATLAS in rules)}, for "
    words += "strictly positive distributions with " * (INTERSECTION in rules)
    words += "any numbers of states"
    if not is_implication:
        words += ", but it has to fail" if last in request.fails else ", but --exactly forbids it"
    if ATLAS in rules:
        rests_on = "atlas"
        words += (
            ". The atlas rests on Matúš and Studený's classification of the structures of four "
            "variables (surveyed by Studený in Kybernetika 56, 2020, 850-874)"
        )
    return rests_on, (last, f"{words}.")
