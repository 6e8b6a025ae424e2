"""A user's claim packed for workers that may not see its file."""

import io
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import _lru_cache_wrapper, lru_cache
from hashlib import sha256
from inspect import isclass, isfunction, ismemberdescriptor, ismodule
from pathlib import Path
from typing import Any

import cloudpickle

from ..errors import DagproofError, InputError
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.model import IndependenceModel
from .claim import Evidence, Finding, Shard
from .listing import Listing
from .trial import Trial, summary

_SHARED_STATE = (
    "it changes a variable that outlives one case, which workers do not share; "
    "compare graphs with dp.pairs, keep results with functools.cache, or run it under pytest"
)


def pack(trial: Trial, module: str, file: Path) -> tuple[bytes, str]:
    """The trial with the code and values that it uses, and a digest of them and of its file."""
    try:
        with _by_value(module, file) as own:
            _Packer(packed := io.BytesIO(), own).dump((trial, own))
            state = _digest(trial, own)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(
            f"{trial.name} uses a value that cannot be sent to workers ({summary(error)}); "
            "make it inside the function, or run the claim under pytest"
        ) from None
    source = file.read_bytes() if file.is_file() else b""
    return packed.getvalue(), sha256(state + source).hexdigest()[:32]


def examine_packed(packed: bytes, fewest: int | None, shard: Shard) -> Evidence:
    """Examine a shard with a fresh copy, so that it does not matter which worker does."""
    try:
        trial, own = pickle.loads(packed)
    except (ImportError, AttributeError) as error:
        raise DagproofError(f"a worker cannot load the claim: {summary(error)}") from None
    state = (trial.function, trial.arguments)
    before = _digest(state, own)
    with redirect_stdout(sys.stderr):  # standard output is for the report
        evidence: Evidence = trial.examine(shard, fewest)
    try:
        if _digest(state, own) == before:
            return evidence
    except (pickle.PicklingError, TypeError, ValueError):
        pass  # it has gained a value that cannot be packed
    return replace(evidence, failure=Finding(_SHARED_STATE, refutes=False))


@contextmanager
def _by_value(name: str, file: Path) -> Iterator[frozenset[str]]:
    """Pack the claim's module, and those in its folder that are not installed, whole."""
    folders = [file.absolute().parent] + ([] if file.is_file() else [Path.cwd()])  # a notebook's
    own = {name}
    for other, module in list(sys.modules.items()):
        path = Path(str(getattr(module, "__dict__", {}).get("__file__")))
        is_near = path.suffix == ".py" and any(map(path.is_relative_to, folders))
        if is_near and not _is_installed(other, path):
            own.add(module.__name__)
    added = (own & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
    for other in added:
        cloudpickle.register_pickle_by_value(sys.modules[other])
    try:
        yield frozenset(own)
    finally:
        for other in added:
            cloudpickle.unregister_pickle_by_value(sys.modules[other])


def _is_installed(name: str, path: Path) -> bool:
    return (
        name.partition(".")[0] == "dagproof"
        or "-packages/" in path.as_posix()
        or path.is_relative_to(sysconfig.get_path("stdlib"))
    )


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Also packs a cached function of the user's, which would otherwise be sent by name."""

    def __init__(self, file: io.BytesIO, own: frozenset[str]) -> None:
        super().__init__(file)
        self._own = own

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _lru_cache_wrapper) and value.__module__ in self._own:
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class _Describer(_Packer):
    """Leaves out what differs between equal states: the order of sets, caches and identities."""

    def __init__(self, file: io.BytesIO, own: frozenset[str]) -> None:
        super().__init__(file, own)
        self._seen: set[object] = set()

    def persistent_id(self, value: Any) -> Any:
        if type(value) in (str, Dag, Cpdag):
            return ascii(value).encode()
        if type(value) is IndependenceModel:
            return [value.nodes, value.lanes]
        if type(value) in (set, frozenset):
            return sorted(_digest(member, self._own) for member in value)
        if type(value) is Listing:
            return [value.function]
        if isclass(value) or ismodule(value):
            home = value.__module__ if isclass(value) else value.__name__
            if home not in self._own or value in self._seen:
                return f"{home} {value.__name__}".encode()
            self._seen.add(value)
            return [(name, part) for name, part in vars(value).items() if _is_state(name, part)]
        return None


def _is_state(name: str, part: object) -> bool:
    """Whether it is part of a class or module by the user's doing, and not by Python's."""
    return isfunction(part) or not (name.startswith(("__", "_abc_")) or ismemberdescriptor(part))


def _digest(value: object, own: frozenset[str]) -> bytes:
    _Describer(described := io.BytesIO(), own).dump(value)
    return sha256(described.getvalue()).digest()
