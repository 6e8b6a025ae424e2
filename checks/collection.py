"""Finding the `forall` claims in a user's file, as claims for the sweep."""

import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

from ..errors import InputError
from ..formats.files import PathLike
from .claim import Claim
from .conjectures import MAX_CHECK_CASES, MAX_CHECKPOINT_CASES, Conjecture
from .loading import load_module
from .shipping import examine_packed, pack
from .trial import is_literal, require_assertions

_SET_UP = ("setup_method", "setup_class", "setUp", "setup_function", "setup_module", "setUpModule")

Found = tuple[str, Any, tuple[Any, ...]]
"""A test's name, the test, and the module and classes around it."""


def user_claims(
    source: PathLike | Callable[..., object], n: int | None, *, resumable: bool
) -> list[Claim]:
    """The claims of a decorated function, of a file, or of `FILE::NAME`."""
    require_assertions()
    most = MAX_CHECKPOINT_CASES if resumable else MAX_CHECK_CASES
    if callable(source):
        if not _is_claim(source):
            raise InputError(f"{getattr(source, '__name__', source)} has no @dp.forall above it")
        return list(_claims((source.__name__, source, ()), n, most))
    path, _, wanted = os.fspath(source).partition("::")
    module = load_module(path)
    found = [f for f in _tests(module, "", (module,)) if not wanted or _selects(wanted, f[0])]
    if not found:
        raise InputError(f"{path} has no function {wanted + ' ' if wanted else ''}under @dp.forall")
    return [claim for test in found for claim in _claims(test, n, most)]


def _selects(wanted: str, name: str) -> bool:
    return f"{name}::".startswith(f"{wanted}::")


def _is_claim(value: object) -> bool:
    return inspect.isroutine(value) and isinstance(getattr(value, "conjecture", None), Conjecture)


def _tests(holder: Any, prefix: str, around: tuple[Any, ...]) -> Iterator[Found]:
    bases = reversed(holder.__mro__) if inspect.isclass(holder) else [holder]
    for name in dict.fromkeys(name for base in bases for name in vars(base)):
        member = getattr(holder, name, None)
        if _is_claim(member):
            yield prefix + name, member, around
        elif name.startswith("test") and isinstance(member, partial):
            raise InputError(f"{name} is no claim; forall needs domains, as in @dp.forall(dp.dags)")
        elif inspect.isclass(member) and member not in around and _holds_tests(member, around[0]):
            yield from _tests(member, f"{prefix}{name}::", (*around, member))


def _holds_tests(owner: type, module: ModuleType) -> bool:
    is_own = owner.__module__ == module.__name__
    return owner.__name__.startswith("Test") or (is_own and not type.__subclasses__(owner))


def _claims(found: Found, asked: int | None, most: int) -> Iterator[Claim]:
    name, test, around = found
    conjecture: Conjecture = test.conjecture
    marks = [mark for holder in (*around, test) for mark in _marks(holder)]
    if test.__wrapped__ is not conjecture.body:
        raise _only_pytest(name, "has a decorator above forall")
    if any(mark.name == "usefixtures" for mark in marks) or any(map(_sets_up, around)):
        raise _only_pytest(name, "has a fixture or a setup function")
    n = conjecture.size(asked, most)
    for size in range(1, n + 1):
        conjecture.domain.shards(size)  # surveys the user's own domains, before they are packed
    tables = [_rows(name, *m.args, **m.kwargs) for m in marks if m.name == "parametrize"]
    for rows in product(*tables):
        arguments = {key: value for _, row in rows for key, value in row.items()}
        try:
            trial = conjecture.trial(*_owner(test, around), **arguments)
        except TypeError as error:
            raise _only_pytest(name, f"needs a fixture or an argument ({error})") from None
        packed, digest = pack(trial, conjecture.body.__module__, conjecture.file)
        label = f"{name}[{'-'.join(label for label, _ in rows)}]" if rows else name
        method = f"the function on each case; digest of its code {digest}"
        examine = partial(examine_packed, packed)
        claim = conjecture.claim(label, n, partial(examine, None), method, conjecture.domain.shards)
        yield replace(claim, examine_sparser=examine)


def _owner(test: Any, around: tuple[Any, ...]) -> list[Any]:
    """What a method takes as its first argument."""
    if inspect.ismethod(test):
        return [test.__self__]
    is_method = len(around) > 1 and "self" in test.conjecture.signature.parameters
    return [around[-1]()] if is_method else []


def _marks(holder: Any) -> list[Any]:
    holders = holder.__mro__ if inspect.isclass(holder) else [holder]
    found = [vars(each).get("pytestmark", []) for each in holders]
    return [mark for marks in found for mark in (marks if isinstance(marks, list) else [marks])]


def _sets_up(holder: Any) -> bool:
    """Whether pytest would run something first that the claim does not ask for by name."""
    for name in dir(holder):
        member = getattr(holder, name, None)
        if name in _SET_UP and member.__module__ != "unittest.case":
            return True
        for marker in ("_fixture_function_marker", "_pytestfixturefunction"):  # by pytest version
            if getattr(inspect.getattr_static(member, marker, None), "autouse", False):
                return True
    return False


def _rows(
    name: str, argnames: Any, argvalues: Any, indirect: Any = False, *_: Any, **__: Any
) -> list[tuple[str, dict[str, Any]]]:
    """The label and the arguments of each row of one `parametrize`."""
    if indirect:
        raise _only_pytest(name, "parametrizes a fixture")
    is_text = isinstance(argnames, str)
    keys = argnames.replace(",", " ").split() if is_text else list(argnames)
    rows = []
    for number, row in enumerate(argvalues):
        if type(row).__name__ == "ParameterSet":  # from pytest.param
            row = row.values
        elif is_text and "," not in argnames:
            row = [row]
        if not hasattr(row, "__len__") or len(row) != len(keys):
            raise InputError(f"{name}: row {number + 1} of parametrize does not fit {argnames!r}")
        values = dict(zip(keys, row, strict=True))
        labels = (str(v) if is_literal(v) else f"{key}{number}" for key, v in values.items())
        rows.append(("-".join(labels), values))
    if not rows:
        raise InputError(f"{name} is parametrized over nothing, and zero cases prove nothing")
    return rows


def _only_pytest(name: str, reason: str) -> InputError:
    return InputError(f"{name} {reason}; run it under pytest, and name others as FILE::NAME")
