"""What every result that holds a system of polynomials can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..graphs.statement import Statement
from ..notation.exports import export
from ..notation.latex import latex_statement
from ..notation.system import Caption, Legend, System
from ..notation.typesetting import notebook_system

Explain = Callable[[Any, Any], Legend]
"""The legend of some parameters of a model, and of some coordinates of its distribution."""


class Exportable(ABC):
    @abstractmethod
    def system(self) -> System:
        """The polynomials and their legend, as the exports take them."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    def export(self, to: str) -> str:
        """As text, latex, latex-document, sympy, macaulay2, singular or smtlib."""
        return "\n".join(export(self.system(), to)) + "\n"

    def latex(self) -> str:
        """A fragment with its legend, which needs only amsmath."""
        return self.export("latex")

    def __str__(self) -> str:
        return self.export("text").rstrip()

    def _repr_latex_(self) -> str:
        return notebook_system(self.system())


def heading(statement: Statement, words: str = "") -> Caption:
    """A statement, and some words of ours after it."""
    latex = latex_statement(statement.left, statement.right, statement.given)
    if not words:
        return Caption(str(statement), latex)
    return Caption(f"{statement}  {words}", rf"{latex} \quad\text{{{words}}}")
