"""The claims that `check` knows by name."""

from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module

from ..errors import InputError
from ..formats.files import PathLike
from .claim import Claim, Options

Named = PathLike | Callable[..., object]

# Each claim is built by the function named like it, in this module of `claims`. They load on
# demand, so that the main job does not wait for the algebra libraries of the others.
MODULES = {
    "entailment": "entailment",
    "open-dense": "entailment",
    "equivalence": "equivalence",
    "inclusion": "inclusion",
    "markov-condition": "markov_condition",
}


def find_claims(name: Named, options: Options, n: int | None, *, resumable: bool) -> list[Claim]:
    """One of the paper's claims, or those of a user's file or function."""
    if isinstance(name, str) and not name.partition("::")[0].lower().endswith(".py"):
        return [find_claim(name, options)]
    from .collection import user_claims

    return user_claims(name, n, resumable=resumable)


def find_claim(name: str, options: Options) -> Claim:
    if name not in MODULES:
        close = get_close_matches(name.lower(), MODULES, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the claims are {', '.join(MODULES)}"
        raise InputError(f"unknown claim {name!r}; {hint}")
    module = import_module(f".claims.{MODULES[name]}", __package__)
    claim: Claim = getattr(module, name.replace("-", "_"))(options)
    return claim
