"""`check --explain`: what a claim says, what was computed for it, and what was not."""

import re
from dataclasses import asdict, dataclass
from textwrap import fill, indent
from typing import Any

from .claim import Options
from .registry import find_claim

_TITLES = {
    "statement": "Claim",
    "source": "Where",
    "method": "Computed",
    "instance": "For instance",
    "remains": "Left to the paper's argument",
}


@dataclass(frozen=True, repr=False)
class Explanation:
    id: str
    expected: str
    limit: int
    statement: str
    source: str
    method: str
    instance: str
    remains: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        parts = [f"{self.id} (expected: {self.expected}; up to {self.limit} variables)"]
        for key, title in _TITLES.items():
            parts.append(f"{title}\n{_wrapped(getattr(self, key))}")
        return "\n\n".join(parts)


def _wrapped(text: str) -> str:
    """Indented, and broken neither inside a graph nor beside the sign of a statement."""
    glued = re.sub(r"\[.*?\]| _?\|+_? ", lambda match: match[0].replace(" ", "\0"), text)
    return indent(fill(glued, 86, break_on_hyphens=False), "  ").replace("\0", " ")


def explain(claim: str, *, states: int = 2, expand: bool = False) -> Explanation:
    """Explain one of the paper's claims. Its worked instance is computed.

    >>> explain("entailment").source
    'Lemma A.3'
    """
    found = find_claim(claim, Options(states, expand))
    method = f"{found.method[0].upper()}{found.method[1:]}."
    texts = found.statement, found.source, method, found.instance(), found.remains
    return Explanation(found.id, found.expected, found.limit, *texts)
