"""The claims that `check` knows by name."""

from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module

from ..errors import InputError
from ..formats.files import PathLike
from .claim import Claim, Options

Named = PathLike | Callable[..., object]

# The function in `claims` that builds each. They load on demand, so that the main job does not
# wait for the algebra libraries of the others.
CLAIMS = {
    "entailment": "entailment.entailment",
    "open-dense": "entailment.open_dense",
    "equivalence": "equivalence.equivalence",
    "inclusion": "inclusion.inclusion",
    "markov-condition": "markov_condition.markov_condition",
    "nonidentifiable": "identifiability.nonidentifiable",
    "sacrifice": "sacrifice.sacrifice",
    "selector": "selector.selector",
    "partition": "selector.partition",
    "hoeffding": "concentration.hoeffding",
    "l1-test": "concentration.l1_test",
    "minimal-strict": "identifiability.minimal_strict",
    "u-minimal-strict": "identifiability.u_minimal_strict",
    "figure-2": "figure.figure_2_claim",
    "trapezoid": "figure.trapezoid",
    "gaussian-entailment": "gaussian.gaussian_entailment",
}


def find_claims(name: Named, options: Options, n: int | None, *, resumable: bool) -> list[Claim]:
    """One of the paper's claims, or those of a user's file or function."""
    if isinstance(name, str) and not name.partition("::")[0].lower().endswith(".py"):
        return [find_claim(name, options)]
    from .collection import user_claims

    return user_claims(name, n, resumable=resumable)


def find_claim(name: str, options: Options) -> Claim:
    if name not in CLAIMS:
        close = get_close_matches(name.lower(), CLAIMS, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the claims are {', '.join(CLAIMS)}"
        raise InputError(f"unknown claim {name!r}; {hint}")
    module, _, function = CLAIMS[name].partition(".")
    claim: Claim = getattr(import_module(f".claims.{module}", __package__), function)(options)
    return claim
