"""The exceptions that dagproof raises on purpose, and the guards shared by all layers."""

import importlib
from numbers import Integral
from types import ModuleType


class DagproofError(Exception):
    """A request that cannot be served. The message is one line and names the cause."""


class InputError(DagproofError, ValueError):
    """The input is malformed, ambiguous or inconsistent."""


class LimitError(DagproofError):
    """The job is past a documented limit. The message names it, and the way forward."""


def whole_number(value: object, what: str, *, least: int) -> int:
    """Return `value` as an int, or refuse it under the name `what`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        # Naming the package works however dagproof itself was installed.
        package = {"z3": "z3-solver"}.get(module, module)
        raise DagproofError(
            f"this needs {module}, from the `{extra}` extra: run pip install {package}"
        ) from None
