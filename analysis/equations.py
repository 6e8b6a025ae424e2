"""`poly` and `ideal`: from a graph or a file to its equations, in either parametrisation."""

from collections.abc import Mapping

from ..algebra.constraints import Constraint, Constraints, Form, cpt_constraints
from ..algebra.gaussian.constraints import gaussian_constraints
from ..algebra.gaussian.ideals import gaussian_ideal
from ..algebra.gaussian.symbols import LinearSymbols
from ..algebra.ideals import Ideal, cpt_ideal
from ..algebra.parametrisation import Parametrisation, States
from ..errors import InputError
from ..formats.reading import Source, dag_of, opened
from ..graphs.statement import Statement
from ..progress import Progress, silent


def poly(
    graph: Source,
    statement: Statement | str | None = None,
    *,
    states: States | None = None,
    expand: bool = False,
    factor: bool = False,
    squares: bool = False,
    joint: bool = False,
    substitute: Mapping[str, object] | None = None,
    gaussian: bool = False,
    unit_variances: bool = False,
    progress: Progress = silent,
) -> Constraints:
    """The non-zero polynomials of a statement, or of every elementary one, with their legend.

    `expand` multiplies them out, and `factor` splits even the largest into irreducibles.
    `squares` gives each statement's single sum of squares. `joint` writes them in the joint
    probabilities. `substitute` puts exact numbers or symbols of your own for symbols.
    `gaussian` gives the minors of a linear model's covariance; `joint` then means its entries.

    >>> print(poly("X -> Y", "X _||_ Y"))
    X _||_ Y  holds exactly when these vanish
      X=1, Y=1:  x*(1 - x)*(y1 - y0)
    <BLANKLINE>
    where
      x  = P(X=1)
      y0 = P(Y=1 | X=0)
      y1 = P(Y=1 | X=1)
    """
    if expand and factor:
        raise InputError("choose one of --expand and --factor")
    asked = None if statement is None else Statement.parse(statement)
    form = Form(expand, factor, squares, joint)
    model = _parametrised(graph, states, gaussian, unit_variances)
    if isinstance(model, Parametrisation):
        return cpt_constraints(model, asked, form, substitute or {}, progress)
    return gaussian_constraints(model, asked, form, substitute or {}, progress)


def polynomials(
    graph: Source,
    statement: Statement | str | None = None,
    *,
    states: States | None = None,
    expand: bool = False,
    factor: bool = False,
    gaussian: bool = False,
) -> list[Constraint]:
    """The polynomials of `poly`, without the legend. An entailed statement has none.

    >>> [f.sympy() for f in polynomials("X -> Y -> Z", "X _||_ Z")]
    [x*(1 - x)*(-y0 + y1)*(-z0 + z1)]
    """
    found = poly(graph, statement, states=states, expand=expand, factor=factor, gaussian=gaussian)
    return list(found.polynomials)


def ideal(
    graph: Source,
    *,
    kind: str = "local",
    states: States | None = None,
    gaussian: bool = False,
    progress: Progress = silent,
) -> Ideal:
    """The ideal of the local or global Markov statements, with the CPT parametrisation.

    With `gaussian` it is in the entries of the covariance, and the map is that of a linear model.

    >>> chain = ideal("X -> Y -> Z")
    >>> [str(generator) for generator in chain.generators], chain.dimension
    (['p000*p101 - p001*p100', 'p010*p111 - p011*p110'], 5)
    """
    if kind not in ("local", "global"):
        raise InputError(f"the kind of ideal is local or global, not {kind!r}")
    model = _parametrised(graph, states, gaussian, unit_variances=False)
    if isinstance(model, Parametrisation):
        return cpt_ideal(model, kind, progress)
    return gaussian_ideal(model, kind, progress)


def _parametrised(
    source: Source, states: States | None, gaussian: bool, unit_variances: bool
) -> Parametrisation | LinearSymbols:
    """A network brings its states, and a linear model is Gaussian."""
    with opened(source, None) as content:
        dag = dag_of(content)
    if gaussian or hasattr(content, "coefficients"):
        if states is not None:
            raise InputError("a Gaussian variable has no states; leave out --states")
        return LinearSymbols(dag, unit_variances)
    if unit_variances:
        raise InputError("--unit-variances needs --gaussian")
    if (state_lists := getattr(content, "state_lists", None)) and states is not None:
        raise InputError("a network brings its own states, so no others can be given")
    return Parametrisation(dag, states, state_lists)
