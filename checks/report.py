"""The outcome of `check`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .claim import Claim, Finding, Status


@dataclass(frozen=True)
class ClaimResult:
    """How one claim came out. `covered` and `examined` count the cases of size `n`."""

    id: str
    n: int
    status: Status
    expected: Status
    covered: int
    examined: int
    dropped: int
    """The cases that the claim's assumptions exclude."""
    finding: Finding | None
    """The smallest counterexample, the case left open, or the witness of a claim of existence."""
    claim: Claim = field(repr=False, compare=False)

    @property
    def unit(self) -> str:
        return self.claim.unit

    @property
    def method(self) -> str:
        return self.claim.method

    @property
    def ok(self) -> bool:
        return self.status in (self.expected, Status.NOT_APPLICABLE)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "n": self.n,
            "status": self.status,
            "expected": self.expected,
            "covered": self.covered,
            "examined": self.examined,
            "dropped": self.dropped,
            "unit": self.unit,
            "method": self.method,
            "finding": self.finding and {"text": self.finding.text, **self.finding.data},
        }


@dataclass(frozen=True)
class Report:
    """The results in the order asked. It is true when every claim came out as expected."""

    claims: tuple[ClaimResult, ...]
    certificates: tuple[Path, ...] = ()

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.claims)

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, claim: str) -> ClaimResult:
        return {result.id: result for result in self.claims}[claim]

    def to_json(self) -> dict[str, Any]:
        return {"claims": [result.to_json() for result in self.claims]}

    def markdown(self) -> str:
        from .appendix import markdown_report

        return markdown_report(self.claims)

    def latex(self) -> str:
        """A fragment for an appendix, which needs only amsmath."""
        from .appendix import latex_report

        return latex_report(self.claims)

    def _repr_markdown_(self) -> str:
        return self.markdown()
