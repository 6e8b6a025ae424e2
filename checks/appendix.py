"""A report as LaTeX or Markdown, fit for an appendix."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..notation.latex import latex_statement, latex_text

if TYPE_CHECKING:
    from .report import ClaimResult

_HEADER = ("Claim", "n", "Status", "Expected", "Covered")
_LONGEST_UNBROKEN_NAME = 20
_STATUSES = (
    "Proved: exact, for every case on up to n variables. Refuted: by an exact counterexample or an "
    "exhaustive argument. Tested: exact on the stated sample. Covered counts the cases of size n."
)
_SIGNS = {
    "_||_": latex_statement((), (), ()).strip(),
    "->": r"\to",
    "<-": r"\leftarrow",
    " -- ": r"\mathbin{-}",
    "|": r"\mid",
    "×": r"\times",
    "≥": r"\geq",
    "≤": r"\leq",
    "∝": r"\propto",
    "²": "^2",
    "2^k": "2^k",
    "'": "'",
}


def markdown_report(results: Sequence[ClaimResult]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_|<>\[\]#$&]", r"\\\g<0>", " ".join(text.replace("_||_", "⫫").split()))

    rows = [_HEADER, ("---", "---:", "---", "---", "---:"), *(_row(r, escaped) for r in results)]
    lines = [*(f"| {' | '.join(row)} |" for row in rows), "", _STATUSES]
    for result in results:
        lines += ["", f"**{escaped(result.id)}.** {escaped(_paragraph(result))}"]
        if code := _code(result):
            lines += ["", *(f"    {line}" for text in code for line in text.splitlines())]
    return "\n".join(lines) + "\n"


def latex_report(results: Sequence[ClaimResult]) -> str:
    """A fragment that needs only amsmath."""
    head, *rows = (
        " & ".join(row) + r" \\" for row in (_HEADER, *(_row(r, _latex) for r in results))
    )
    first = "l"
    if any(len(result.id) > _LONGEST_UNBROKEN_NAME for result in results):
        first = r"p{0.24\linewidth}"
        rows = [r"\raggedright " + row.replace(r"\_", r"\_\allowbreak{}") for row in rows]
    table = [
        rf"\begin{{tabular}}{{{first}rlll}}",
        r"\hline",
        head,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    lines = [r"\begin{center}\small", *table, r"\end{center}", "", rf"\noindent {_STATUSES}"]
    for result in results:
        lines += ["", rf"\paragraph{{{_latex(result.id)}.}} {_latex(_paragraph(result))}"]
        if code := _code(result):
            body = "\\par\n".join(map(_latex_code, code))
            lines += [r"\begin{quote}\raggedright\small\ttfamily", body, r"\end{quote}"]
    # Names of functions and digests cannot be hyphenated.
    return "\n".join([r"\begingroup\sloppy", *lines, r"\par\endgroup"]) + "\n"


def _latex_code(text: str) -> str:
    """For the typewriter font, which has each ASCII sign at its own code."""
    signs = {sign: rf"\symbol{{{ord(sign)}}}" for sign in '\\{}_^~<>|"'}
    signs |= {"'": r"\textquotesingle{}", "-": "-{}"}  # no curly quotes, and no dashes
    signs |= {"(": r"(\allowbreak{}", "_": signs["_"] + r"\allowbreak{}"}
    return "".join(signs.get(sign) or latex_text(sign) for sign in " ".join(text.split()))


def _latex(text: str) -> str:
    signs = "|".join(re.escape(sign) for sign in _SIGNS if sign != "'")
    parts = re.split(f"({signs}|(?<=[A-Z])')", " ".join(text.split()))
    return "".join(
        f"${_SIGNS[part]}$" if k % 2 else latex_text(part) for k, part in enumerate(parts)
    )


def _row(result: ClaimResult, escape: Callable[[str], str]) -> tuple[str, ...]:
    covered = f"{result.covered:,} {result.claim.unit}"
    return tuple(map(escape, (result.id, str(result.n), result.status, result.expected, covered)))


def _paragraph(result: ClaimResult) -> str:
    claim = result.claim
    statement = re.sub(r"(?<=[^.?!])\Z", ".", claim.statement)  # a docstring may lack its stop
    parts = [statement, claim.source and f"({claim.source}.)", f"Computed: {claim.method}."]
    if result.finding and _code(result):
        parts.append(f"Found: {result.finding.text.splitlines()[0]}.")
    elif result.finding:
        parts.append(f"Found: {result.finding.text}.")
    if claim.remains:
        parts.append(f"Left to the paper: {claim.remains}")
    return " ".join(filter(None, parts))


def _code(result: ClaimResult) -> list[str]:
    """For a user's claim, the call that shows its finding, and what that call raised."""
    data = result.finding.data if result.finding else {}
    return [data["python"], data["cause"]] if "cause" in data else []
