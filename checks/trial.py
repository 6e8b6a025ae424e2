"""Calling a user's function on cases, and telling a counterexample from a mishap."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from traceback import walk_tb
from typing import Any

from ..errors import DagproofError, InputError
from .claim import Evidence, Finding, Shard
from .domains import Domain


class Dropped(BaseException):
    """Raised by `assume`. It is no Exception, so that a claim's own handlers let it through."""


@dataclass
class Trial:
    """A function with all but its generated parameters filled in."""

    function: Callable[..., object]
    domain: Domain
    name: str
    parameters: tuple[str, ...]
    arguments: dict[str, Any]
    file: str
    error: BaseException | None = field(default=None, init=False)
    """What the smallest failed case raised."""

    def examine(self, shard: Shard, fewest: int | None = None) -> Evidence:
        """`fewest` is the number of edges of a counterexample that is already known."""
        covered = examined = dropped = 0
        failure = None
        require_assertions()
        for values, weight in self.domain.cases(shard):
            if fewest is not None and _edges(values) >= fewest:
                # Only a smaller failure is still of interest.
                if self.domain.is_rising and _edges(values[:1]) >= fewest:
                    break
                continue
            try:
                self.call(values)
            except Dropped:
                dropped += weight
                continue
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                failure, self.error = self._finding(values, error), error
                fewest = failure.edges
            covered, examined = covered + weight, examined + 1
        return Evidence(covered, examined, dropped, failure)

    def call(self, values: tuple[Any, ...]) -> None:
        __tracebackhide__ = True
        returned = self.function(*values, **self.arguments)
        if returned is False:
            raise AssertionError("the claim returned False")
        if returned is not None and returned is not True:
            raise DagproofError(f"a claim returns None, True or False, not {returned!r:.80}")

    def _finding(self, values: tuple[Any, ...], error: BaseException) -> Finding:
        case = dict(zip(self.parameters, map(_python, values), strict=True))
        others = {k: repr(v) if is_literal(v) else k for k, v in self.arguments.items()}
        python = f"{self.name}({', '.join(f'{k}={v}' for k, v in (case | others).items())})"
        # The second is pytest.fail, which pytest.raises also uses. Its subclass is xfail.
        refutes = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
        heading = "smallest counterexample" if refutes else "neither true nor false on this case"
        cause = self._place(error) + summary(error)
        data = {"case": case, "python": python, "cause": cause}
        return Finding(f"{heading}\n    {python}\n  {cause}", data, _edges(values), refutes)

    def _place(self, error: BaseException) -> str:
        """The line of the claim that raised it. A worker's copy of the code names no file."""
        own, frames = self.name.rpartition(".")[2], walk_tb(error.__traceback__)
        return next((f"{self.file}:{line}: " for f, line in frames if f.f_code.co_name == own), "")


def require_assertions() -> None:
    if sys.flags.optimize:
        raise InputError("python -O and PYTHONOPTIMIZE remove asserts; run claims without them")


def is_literal(value: object) -> bool:
    return type(value) in (bool, int, float, str, type(None))


def summary(error: BaseException) -> str:
    """An exception on one line."""
    return ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])


def _edges(values: tuple[Any, ...]) -> int:
    return sum(len(getattr(value, "edges", ())) for value in values)


def _python(value: object) -> str:
    """The repr, to paste after `import dagproof as dp`."""
    names = "|".join(name for name in dir(import_module("dagproof")) if name[0].isupper())
    return re.sub(rf"(?<![\w.<])({names})(?=[.(])", r"dp.\1", repr(value))
