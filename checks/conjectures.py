"""`forall`: a user's conjecture as a test that visits every case, smallest first."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any
from unittest import SkipTest

from ..errors import DagproofError, InputError, LimitError, whole_number
from ..graphs.orderly import MAX_SHAPE_NODES
from ..progress import silent
from .checkpoint import Checkpoint
from .claim import Claim, Evidence, Shard, Status
from .domains import Domain, Source
from .plan import Plan
from .report import ClaimResult
from .running import RUNNING
from .trial import Dropped, Trial, require_assertions
from .workers import Workers

MAX_TEST_CASES = 10**7
MAX_CHECK_CASES = 2 * 10**9
MAX_CHECKPOINT_CASES = 10**12


def forall(
    *domains: Source, up_to: int = 4, expected: str = "proved"
) -> Callable[[Callable[..., object]], Callable[..., None]]:
    """Make a test that calls the function on every case with 1 to `up_to` variables.

    Each domain fills one leading parameter, and `pairs` two. With `expected="refuted"`, the test
    passes only on finding a counterexample.

    >>> import dagproof as dp
    >>> @dp.forall(dp.dags, up_to=3)
    ... def few_edges(g):
    ...     return len(g.edges) < 3
    >>> print(dp.check(few_edges).claims[0].finding.data["python"])
    few_edges(g=dp.Dag.parse('A -> B; A -> C; B -> C'))
    """
    domain = Domain.of(*domains)
    up_to = whole_number(up_to, "up_to", least=1)
    if expected not in (Status.PROVED, Status.REFUTED):
        raise InputError(f"expected is 'proved' or 'refuted', not {expected!r}")
    return partial(_decorate, domain, up_to, Status(expected))


def assume(condition: object) -> None:
    """Drop the current case of a `forall` claim unless the condition holds.

    >>> import dagproof as dp
    >>> @dp.forall(dp.dags, up_to=3)
    ... def colliders_need_two_edges(g):
    ...     dp.assume(g.v_structures())
    ...     assert len(g.edges) == 2
    >>> dp.check(colliders_need_two_edges).claims[0].covered
    3
    """
    if not condition:
        raise Dropped("this case does not meet the assumption")


@dataclass(frozen=True)
class Conjecture:
    """What `forall` was told. The test that it returns carries this as `conjecture`."""

    body: Callable[..., object]
    domain: Domain
    up_to: int
    expected: Status
    parameters: tuple[str, ...]
    """Those that the domain fills."""
    signature: inspect.Signature
    """Without those."""

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(inspect.unwrap(self.body)))

    def trial(self, *args: Any, **kwargs: Any) -> Trial:
        bound = self.signature.bind(*args, **kwargs)
        arguments = dict(zip(self.signature.parameters, args, strict=False)) | kwargs
        function, name = self.body, self.body.__name__
        if _is_method(self.signature):
            owner = arguments.pop(next(iter(bound.arguments)))
            prefix = owner.__name__ if inspect.isclass(owner) else f"{type(owner).__name__}()"
            function, name = partial(function, owner), f"{prefix}.{name}"
        return Trial(function, self.domain, name, self.parameters, arguments, self.file.name)

    def size(self, asked: int | None, most: int) -> int:
        """The size to reach. Refuses one with more than `most` cases."""
        __tracebackhide__ = True
        n = asked or self.up_to
        if self.expected is Status.REFUTED:
            # Asking for less must not hide the counterexample, nor asking for more refuse it.
            n = self.up_to
            while n < min(asked or 0, MAX_SHAPE_NODES) and self._reaches(n + 1, most):
                n += 1
        if (visits := self.domain.visits(counted := min(n, MAX_SHAPE_NODES))) > most:
            raise LimitError(
                f"{self.body.__name__} has "
                f"{'' if self.domain.is_counted and counted == n else 'at least '}{visits:,} "
                f"cases on {n} variables, and the limit is {most:,}; {self._way(visits)}"
            )
        if n > counted:
            raise LimitError(f"claims are limited to {MAX_SHAPE_NODES} variables, not {n}")
        return n

    def claim(
        self,
        name: str,
        n: int,
        examine: Callable[[Shard], Evidence],
        method: str,
        shards: Callable[[int], int],
    ) -> Claim:
        # Plain tables, so that a worker needs none of the user's code to read the claim.
        weight = self.domain.weight
        return Claim(
            id=name,
            statement=inspect.getdoc(self.body) or "",
            source="",
            method=method,
            examine=examine,
            limit=n,
            sized=True,
            shards={size: shards(size) for size in range(1, n + 1)}.__getitem__,
            cases=weight and {size: weight(size) for size in range(1, n + 1)}.__getitem__,
            unit=self.domain.unit,
            expected=self.expected,
        )

    def run(self, /, *args: Any, **kwargs: Any) -> None:
        """Sweep in this process, where the fixtures are; or try the one case that is named."""
        __tracebackhide__ = True
        require_assertions()
        if all(name in kwargs for name in self.parameters):
            values = tuple(kwargs.pop(name) for name in self.parameters)
            return self.trial(*args, **kwargs).call(values)
        trial, running = self.trial(*args, **kwargs), RUNNING.get()
        n = self.size(running.up_to, MAX_TEST_CASES)
        claim = self.claim(trial.name, n, trial.examine, "each case in turn", lambda n: 1)
        [result] = Plan([(claim, n)], Checkpoint(None, [])).run(Workers(jobs=1), silent).claims
        if not result.ok:
            raise _failure(result, trial.error)
        return running.record(_outcome(result))

    def _reaches(self, n: int, most: int) -> bool:
        try:
            return self.domain.visits(n) <= most
        except LimitError:
            return False

    def _way(self, visits: int) -> str:
        ways = ["lower the size"]
        if self.domain.has_shapes_to_offer:
            ways.append("use dp.shapes if the names of the nodes do not matter")
        if visits <= MAX_CHECKPOINT_CASES:
            option = " --checkpoint FILE" if visits > MAX_CHECK_CASES else ""
            ways.append(f"run its file with `dagproof check{option}`")
        return ", or ".join(ways)


def _decorate(
    domain: Domain, up_to: int, expected: Status, body: Callable[..., object]
) -> Callable[..., None]:
    if not inspect.isfunction(body) or hasattr(body, "conjecture"):
        raise InputError("put one forall, with all the domains, directly above a function")
    lazy = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(is_lazy(body) for is_lazy in lazy):
        raise InputError(f"{body.__name__} uses yield or async, so calling it would check nothing")
    signature = inspect.signature(body)
    others = list(signature.parameters.values())
    place = slice(start := int(_is_method(signature)), start + len(domain.factors))
    filled, others[place] = others[place], []
    _require_fit(body.__name__, filled, domain)
    names = tuple(parameter.name for parameter in filled)
    conjecture = Conjecture(
        body, domain, up_to, expected, names, signature.replace(parameters=others)
    )

    @wraps(body)
    def test(*args: Any, **kwargs: Any) -> None:
        __tracebackhide__ = True
        conjecture.run(*args, **kwargs)

    vars(test).update(conjecture=conjecture, __signature__=conjecture.signature)
    return test


def _is_method(signature: inspect.Signature) -> bool:
    return next(iter(signature.parameters), None) in ("self", "cls")


def _require_fit(name: str, filled: list[inspect.Parameter], domain: Domain) -> None:
    if sum(p.kind <= p.POSITIONAL_OR_KEYWORD for p in filled) < len(domain.factors):
        raise InputError(f"{name} needs {len(domain.factors)} leading parameters for {domain.unit}")
    for parameter, factor in zip(filled, domain.factors, strict=True):
        stated = str(getattr(parameter.annotation, "__name__", parameter.annotation)).split(".")[-1]
        if factor.kind and stated in {"Dag", "Cpdag", "Statement"} - {factor.kind}:
            raise InputError(
                f"{name} would get a {factor.kind} as {parameter.name}, which is annotated "
                f"{stated}; parameters follow the order of the domains"
            )


def _failure(result: ClaimResult, error: BaseException | None) -> BaseException:
    if result.finding is None:
        return AssertionError(f"{result.id} is stated to be false, but is {_outcome(result)}")
    if error is None:
        return DagproofError(f"{result.id}: {result.finding.text}")
    if result.finding.refutes or not _ends_test_quietly(error):
        error.add_note("\n".join(result.finding.text.splitlines()[:-1]))  # all but the cause
        return error
    failure = DagproofError(f"{result.finding.text}\nTo drop one case, use dp.assume.")
    failure.__cause__ = error
    return failure


def _ends_test_quietly(error: BaseException) -> bool:
    """Whether it is a skip, xfail or exit, which pytest would not count as a failure."""
    quiet = isinstance(error, SkipTest) or type(error).__name__ == "Exit"
    return quiet or not isinstance(error, Exception)


def _outcome(result: ClaimResult) -> str:
    if result.finding:
        return f"refuted, as stated, by {result.finding.data['python']}"
    outcome = (
        f"proved up to n = {result.n}, with {result.covered:,} {result.claim.unit} of that size"
    )
    if result.examined != result.covered:
        outcome += f" ({result.examined:,} visited, by shape)"
    return outcome + (f"; assume dropped {result.dropped:,}" if result.dropped else "")
