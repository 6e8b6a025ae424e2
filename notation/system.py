"""A system of polynomial equations as the exports see it, whatever its symbols stand for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .latex import latex_name
from .names import quote


class Caption(NamedTuple):
    """The same words for a reader of text and for LaTeX's maths mode."""

    text: str
    latex: str

    @classmethod
    def of_words(cls, words: str) -> "Caption":
        """For words of our own, which need no escaping."""
        return cls(words, rf"\text{{{words}}}")

    @classmethod
    def of_values(cls, values: Mapping[str, str]) -> "Caption":
        """Variables at states.

        >>> Caption.of_values({"X": "1", "blood type": "AB"}).text
        'X=1, "blood type"=AB'
        """
        return cls(
            ", ".join(f"{quote(name)}={quote(state)}" for name, state in values.items()),
            r",\ ".join(f"{latex_name(name)}={_state(state)}" for name, state in values.items()),
        )

    @classmethod
    def of_probability(cls, event: Mapping[str, str], given: Mapping[str, str]) -> "Caption":
        first, second = cls.of_values(event), cls.of_values(given)
        if not given:
            return cls(f"P({first.text})", f"P({first.latex})")
        return cls(f"P({first.text} | {second.text})", rf"P({first.latex} \mid {second.latex})")


class Block(NamedTuple):
    """Polynomials under one heading, each perhaps with a label."""

    heading: Caption
    polynomials: Sequence[tuple[Caption | None, str]]


class Legend(NamedTuple):
    """What some symbols stand for, and the inequalities that bound their domain."""

    meanings: Mapping[str, Caption]
    nonnegative: Sequence[str] = ()
    positive: Callable[[], Iterable[str]] = tuple
    """Built only for a solver, since these can be long."""


@dataclass(frozen=True)
class System:
    """Polynomials that are to vanish, as expressions in named symbols over the rationals."""

    blocks: Sequence[Block]
    symbols: Mapping[str, Caption]
    """The variables of the ring, with what each stands for."""
    notes: Sequence[Caption] = ()
    nonnegative: Sequence[str] = ()
    """The inequalities that bound the domain, for a solver."""
    positive: Callable[[], Iterable[str]] = tuple
    images: Mapping[str, str] = field(default_factory=dict)
    """A ring map, if there is one: each symbol as an expression in `target_symbols`."""
    target_symbols: Mapping[str, Caption] = field(default_factory=dict)


def _state(state: str) -> str:
    return state if state.isascii() and state.isdigit() else latex_name(state)
