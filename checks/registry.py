"""The claims that `check` knows by name."""

from difflib import get_close_matches
from importlib import import_module

from ..errors import InputError
from .claim import Claim, Options

# Each claim is built by the function named like it, in this module of `claims`. They load on
# demand, so that the main job does not wait for the algebra libraries of the others.
MODULES = {
    "entailment": "entailment",
    "open-dense": "entailment",
    "equivalence": "equivalence",
    "inclusion": "inclusion",
    "markov-condition": "markov_condition",
}


def find_claim(name: str, options: Options) -> Claim:
    if name not in MODULES:
        close = get_close_matches(name.lower(), MODULES, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the claims are {', '.join(MODULES)}"
        raise InputError(f"unknown claim {name!r}; {hint}")
    module = import_module(f".claims.{MODULES[name]}", __package__)
    claim: Claim = getattr(module, name.replace("-", "_"))(options)
    return claim
