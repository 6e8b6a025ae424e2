"""Names as LaTeX. Whatever a name holds, it stays text.

The output needs only pdflatex and amsmath. What is meant for maths mode also renders in MathJax,
which expands no macros inside `\\text`. A character that LaTeX's standard fonts lack is written as
its code point, such as [U+4E2D], so that different names stay different.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
    "λlambda μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
GREEK_NAMES = frozenset(entry[1:] for entry in _GREEK.split())
_SIGNS = "≤leq ≥geq ≠neq ≈approx ±pm ×times ·cdot →to ←leftarrow ∞infty ⊥perp \\backslash ~sim"

# What only maths mode can set.
_MATHS = (
    {entry[0]: f"{{\\{entry[1:]}}}" for entry in f"{_GREEK} {_SIGNS}".split()}
    | {a: rf"{{\mathrm{{{b}}}}}" for a, b in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)}
    | {sign: f"{{}}_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {sign: f"{{}}^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {sign: f"{{{sign}}}" for sign in "<>|"}
    | {"^": r"{\hat{\ }}", '"': "{''}", "°": r"{}^{\circ}", "−": "{-}"}
)
_ESCAPED = {sign: "\\" + sign for sign in "#$%&_{}"}
# The letters beyond ASCII that pdflatex builds in its default font encoding.
_LETTERS = re.compile("[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț–—‘’“”]")


@lru_cache(maxsize=4096)
def latex_name(name: str) -> str:
    r"""A name for maths mode. A letter, alone or with a number, is set as a variable.

    >>> print(latex_name("X"), latex_name("X12"), latex_name("G_Na"), latex_name("50% α"))
    X X_{12} \mathrm{G\_Na} \mathrm{50\%\ {\alpha}}
    """
    if match := re.fullmatch("([A-Za-z])([0-9]*)", name):
        return f"{match[1]}_{{{match[2]}}}" if match[2] else name
    body = "".join(map(_in_maths, unicodedata.normalize("NFC", name)))
    return rf"\mathrm{{{body}}}"


def latex_text(text: str) -> str:
    r"""Any text for text mode.

    >>> print(latex_text("50% <5 Größe"))
    50\% \ensuremath{{<}}5 Größe
    """
    body = "".join(map(_in_text, unicodedata.normalize("NFC", text)))
    return re.sub("(?<=[-!?`'])(?=[-`'])", "{}", body)  # no ligatures


def latex_statement(left: Iterable[str], right: Iterable[str], given: Iterable[str]) -> str:
    r"""A statement for maths mode.

    >>> print(latex_statement(("A", "B"), ("C",), ("D",)))
    A, B \mathrel{\perp\!\!\!\perp} C \mid D
    """
    first, second, third = (", ".join(map(latex_name, part)) for part in (left, right, given))
    sides = rf"{first} \mathrel{{\perp\!\!\!\perp}} {second}"
    return rf"{sides} \mid {third}" if third else sides


def latex_document(body: str, packages: Iterable[str] = ()) -> str:
    r"""A whole document around a fragment. It always loads amsmath.

    >>> latex_document("$x$", ["tikz"]).splitlines()[:3]
    ['\\documentclass{article}', '\\usepackage{amsmath}', '\\usepackage{tikz}']
    """
    preamble = "".join(f"\\usepackage{{{name}}}\n" for name in ("amsmath", *packages))
    return (
        f"\\documentclass{{article}}\n{preamble}\\allowdisplaybreaks\n\\pagestyle{{empty}}\n"
        f"\\begin{{document}}\n{body.rstrip()}\n\\end{{document}}\n"
    )


def _in_maths(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    if character == " ":
        return r"\ "
    if character in "[]":  # an opening bracket could be read as an optional argument
        return f"{{{character}}}"
    return _MATHS.get(character) or _ESCAPED.get(character) or rf"\text{{{_in_text(character)}}}"


def _in_text(character: str) -> str:
    if character in _MATHS:
        return rf"\ensuremath{{{_MATHS[character]}}}"
    if character in "[]":
        return f"{{{character}}}"
    if " " <= character <= "~" or _LETTERS.match(character):
        return _ESCAPED.get(character, character)
    return f"[U+{ord(character):04X}]"
