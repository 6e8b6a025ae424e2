"""The file from which a stopped check resumes.

Shards are merged in order, so the state of a sweep is a number of shards done and their evidence.
"""

import json
import os
from dataclasses import asdict
from hashlib import sha256
from typing import Any, NamedTuple

from ..errors import InputError
from ..formats.files import PathLike, read_text, write_file
from .claim import Evidence, Finding

FORMAT = "dagproof-checkpoint/1"


class SweepState(NamedTuple):
    shards: int
    done: int
    evidence: Evidence


class Checkpoint:
    """The state of each sweep of one job, kept in a file if a path is given."""

    def __init__(self, path: PathLike | None, job: list[dict[str, Any]]) -> None:
        self._path, self._job = path, job
        self._sweeps: dict[str, SweepState] = {}
        if path is not None and os.path.exists(path):
            self._sweeps = self._load(path)
        else:
            self._save()  # so that a path that cannot be written fails before any work

    def get(self, sweep: str) -> SweepState | None:
        return self._sweeps.get(sweep)

    def put(self, sweep: str, state: SweepState) -> None:
        self._sweeps[sweep] = state
        self._save()

    def _save(self) -> None:
        if self._path is not None:
            sweeps = {
                name: {"shards": state.shards, "done": state.done, **asdict(state.evidence)}
                for name, state in self._sweeps.items()
            }
            content = {"format": FORMAT, "job": self._job, "sweeps": sweeps}
            write_file(self._path, json.dumps(content | {"sha256": _digest(content)}, indent=1))

    def _load(self, path: PathLike) -> dict[str, SweepState]:
        text = read_text(path)
        try:
            content = json.loads(text)
            if content["format"] != FORMAT:
                raise InputError(f"{path} has the format {content['format']!r}, not {FORMAT!r}")
            if content.pop("sha256") != _digest(content):
                raise ValueError
            if content["job"] != self._job:
                was = ", ".join(f"{part['id']} -n {part['n']}" for part in content["job"])
                raise InputError(
                    f"{path} is the checkpoint of other claims, sizes or methods ({was}); "
                    "repeat that command, or name a new file"
                )
            return {name: _state(**stored) for name, stored in content["sweeps"].items()}
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{path} is damaged or is not a checkpoint; name a new file to start again"
            ) from None


def _state(*, shards: int, done: int, failure: Any, witness: Any, **counts: int) -> SweepState:
    if not 0 < done <= shards:
        raise ValueError
    failure, witness = (found and Finding(**found) for found in (failure, witness))
    return SweepState(shards, done, Evidence(failure=failure, witness=witness, **counts))


def _digest(content: dict[str, Any]) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
