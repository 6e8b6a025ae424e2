"""The selector F of Lin and Zhang's Appendix A.3.

Fix an order of the classes in which one that entails strictly more comes earlier. F(S) is the first
class G with I(G) within S. S is any set of statements, set-valued ones included; it need not be a
semigraphoid. F(S) is always minimal to S (Lemma A.21).

>>> from .dag import Dag
>>> select(Dag.parse("A -> C <- B; C -> D").independencies())
Cpdag.parse('A -> C; B -> C; C -> D')
>>> select(Accepted.of("XYZ", lambda statement: str(statement) == "X _||_ Z | Y"))
Cpdag.parse('X -- Y; Y -- Z')
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import count

from ..errors import LimitError
from ..progress import Progress, silent
from .accepted import Accepted
from .bits import pairs
from .class_order import ClassOrder, default_rank
from .cpdag import Cpdag
from .dag import Dag
from .growth import Growth
from .model import IndependenceModel
from .statement import locate

MAX_MINIMAL_VARIABLES = 5

Statements = Accepted | IndependenceModel


def select(
    statements: Statements,
    *,
    order: ClassOrder | None = None,
    states: Mapping[str, int] | None = None,
) -> Cpdag:
    """F, under a listed order or else the default: fewest edges, fewest parameters, then names.

    `states` gives the numbers of states by which parameters are counted; other variables have 2.

    >>> select(IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Z"]), states={"Y": 3})
    Cpdag.parse('X -> Z; Y -> Z')
    """
    if order is not None:
        return order.first(_accepted(statements))
    return sparsest_classes(statements, states=states)[0]


def sparsest_classes(
    statements: Statements,
    *,
    states: Mapping[str, int] | None = None,
    progress: Progress = silent,
) -> list[Cpdag]:
    """F under the default order, then the other classes that fit with equally few edges.

    >>> len(sparsest_classes(IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Z", "Y _||_ Z"])))
    3
    """
    growth = Growth(_accepted(statements), progress)
    # The complete graph entails nothing, so this ends.
    sparsest = next(filter(None, map(growth.classes, count(growth.least_edges))))
    return _ranked(sparsest, states, progress)


def minimal_to(statements: Statements, *, states: Mapping[str, int] | None = None) -> list[Cpdag]:
    """Every class that is minimal to any set of statements, in the default order.

    >>> minimal_to(IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Y | Z"]))
    [Cpdag.parse('X -- Z; Y -- Z'), Cpdag.parse('X -> Z; Y -> Z')]
    """
    require_minimal_size(n := len(statements.nodes))
    fitting = Growth(_accepted(statements), silent).classes(len(pairs(n)))
    minimal: dict[Dag, IndependenceModel] = {}
    for dag in sorted(fitting, key=lambda dag: len(dag.edges)):
        entailed = dag.independencies()
        if not any(entailed <= sparser for sparser in minimal.values()):
            minimal[dag] = entailed
    return _ranked(list(minimal), states, silent)


def require_minimal_size(n: int) -> None:
    if n > MAX_MINIMAL_VARIABLES:
        raise LimitError(
            f"all minimal classes are listed for up to {MAX_MINIMAL_VARIABLES} variables, not {n}; "
            "choose fewer (--columns)"
        )


def _accepted(statements: Statements) -> Accepted:
    return statements if isinstance(statements, Accepted) else Accepted.of_model(statements)


def _ranked(dags: list[Dag], states: Mapping[str, int] | None, progress: Progress) -> list[Cpdag]:
    locate(states := states or {}, dags[0].index)
    sizes = tuple(states.get(node, 2) for node in dags[0].nodes)
    ranks = {}
    for done, dag in enumerate(dags, 1):
        cpdag, rank = _class_and_rank(dag, sizes)
        ranks[cpdag] = rank
        progress("ordering the ties", done, len(dags))
    return sorted(ranks, key=ranks.__getitem__)


@lru_cache(maxsize=1024)  # an audit or a simulation meets the same few graphs again and again
def _class_and_rank(dag: Dag, sizes: tuple[int, ...]) -> tuple[Cpdag, tuple[object, ...]]:
    cpdag = dag.cpdag()
    return cpdag, default_rank(cpdag, sizes)
