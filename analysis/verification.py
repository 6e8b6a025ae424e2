"""`verify`: the stand-alone verifier, called from Python."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.files import PathLike
from .verifier import verify_json


@dataclass(frozen=True, repr=False)
class Verification:
    """True when the certificate is valid."""

    valid: bool
    text: str
    """What was proved, or why nothing was."""

    def __bool__(self) -> bool:
        return self.valid

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return f"{'proved' if self.valid else 'INVALID'}: {self.text}"


def verify(certificate: dict[str, Any] | PathLike) -> Verification:
    """Check a certificate, given as a file or as the dictionary that `certify` returns.

    >>> verify({"format": "dagproof-certificate/1", "claim": "hunch"})
    INVALID: unknown claim 'hunch'
    """
    if isinstance(certificate, dict):
        return Verification(*verify_json(json.dumps(certificate, default=repr)))
    if not isinstance(certificate, str | os.PathLike):
        raise InputError(f"a certificate or its file is needed, not a {type(certificate).__name__}")
    try:
        return Verification(*verify_json(Path(certificate).read_bytes()))
    except OSError as error:
        raise InputError(f"{certificate}: {error.strerror}") from None
