"""Polynomials as text, in the small part of Python's syntax that dagproof writes.

An expression has symbols, whole numbers and fractions, `*`, `**` with a whole exponent, and
parentheses. `+` and `-` between terms have a space on each side. It is parsed, never evaluated.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from math import prod
from typing import Any

SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
SUBSCRIPTED = re.compile("[a-z]_([A-Za-z][0-9]*){1,2}")
"""A symbol indexed by one or two short names, such as a_XY."""
TOKEN = re.compile(rf"{SYMBOL.pattern}|[0-9]+(?:/[0-9]+)?|\*\*[0-9]+|[-+()]")

TERMS_IN_A_GROUP = 1000
"""Python's compiler overflows its stack on a sum of about three times as many."""


def fold(
    expression: str,
    atom: Callable[[str], Any],
    add: Callable[[list[Any]], Any] = sum,
    multiply: Callable[[list[Any]], Any] = prod,
    power: Callable[[Any, int], Any] = pow,
) -> Any:
    """Compute an expression in any ring. `atom` gets each symbol and number, and -1 for a minus.

    >>> fold("2*(1 - 4)**2", int)
    18
    """
    outer: list[tuple[list[Any], list[Any]]] = []
    terms: list[Any] = []
    factors: list[Any] = []
    for token in TOKEN.findall(f"({expression})"):
        if token in "+-)":
            if factors:
                terms.append(multiply(factors) if len(factors) > 1 else factors[0])
            factors = [atom("-1")] if token == "-" else []
            if token == ")":
                inner = add(terms) if len(terms) > 1 else terms[0]
                terms, factors = outer.pop()
                factors.append(inner)
        elif token == "(":
            outer.append((terms, factors))
            terms, factors = [], []
        elif token[0] == "*":
            factors[-1] = power(factors[-1], int(token[2:]))
        else:
            factors.append(atom(token))
    return factors[0]


def replace_symbols(expression: str, replacements: Mapping[str, str]) -> str:
    """Replace whole symbols, all at once.

    >>> replace_symbols("a*a0", {"a": "(1 - b)"})
    '(1 - b)*a0'
    """
    if not replacements:
        return expression
    return SYMBOL.sub(lambda found: replacements.get(found[0], found[0]), expression)


def enclosed(expression: str) -> str:
    """The expression as it may stand in a product or under an exponent."""
    return expression if SYMBOL.fullmatch(expression) else f"({expression})"


def write_product(factors: Iterable[tuple[str, int]]) -> str:
    """A product of powers. Each factor is a sum of terms, or a single symbol or number.

    >>> write_product([("-1", 1), ("a", 2), ("1 - a", 1)])
    '-a**2*(1 - a)'
    """
    parts = (
        (f"({text})" if " " in text else text) + (f"**{power}" if power > 1 else "")
        for text, power in factors
    )
    product = "*".join(parts) or "1"
    return f"-{product[3:]}" if product.startswith("-1*") else product


def split_product(expression: str) -> list[tuple[str, int]]:
    """The outermost factors, each with its exponent. A sum is one factor.

    >>> split_product("a**2*(1 - a*b)")
    [('a', 2), ('(1 - a*b)', 1)]
    """
    depth, start, parts = 0, 0, []
    for found in re.finditer(r"[()]|\*+| ", expression):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0 and found[0] == " ":
            return [(expression, 1)]
        if depth == 0 and found[0] == "*":
            parts.append(expression[start : found.start()])
            start = found.end()
    parts.append(expression[start:])
    if parts[0].startswith("-"):
        parts[:1] = ["-1", parts[0][1:]]
    powers = (part.rpartition("**") for part in parts)
    return [
        (base, int(power)) if base and power.isdigit() else (part, 1)
        for part, (base, _, power) in zip(parts, powers, strict=True)
    ]


def grouped(flat_sum: str, terms: int) -> str:
    """A long sum in parenthesised runs, so that Python can still compile it."""
    if terms <= TERMS_IN_A_GROUP:
        return flat_sum
    step = len(flat_sum) * TERMS_IN_A_GROUP // terms
    between = re.compile(" [+-] ")
    runs, start, sign = [], 0, ""
    while found := between.search(flat_sum, start + step):
        runs.append(f"({sign}{flat_sum[start : found.start()]})")
        start, sign = found.end(), found[0].strip(" +")
    return " + ".join([*runs, f"({sign}{flat_sum[start:]})"])
