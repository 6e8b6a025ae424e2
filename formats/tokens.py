"""A cursor over the tokens of a file, for the formats that are written with braces.

One regular expression cuts the whole text at once, and lines are counted only for a message.
"""

import re
from itertools import islice

from ..errors import InputError

C_COMMENT = r"//[^\n]*|/\*(?s:.*?)\*/"


def at_line(line: int, fault: str) -> InputError:
    """The error for a fault on this line."""
    return InputError(f"line {line}: " + fault.replace("\n", "\\n"))


def line_of(text: str, offset: int) -> int:
    """The number of the line that holds this character."""
    return text.count("\n", 0, offset) + 1


class Tokens:
    """The tokens of a text. The last is the empty string, which stands for the end.

    >>> tokens = Tokens("a = 1 2; % note", token=r"\\w+|[=;]", comment="%.*")
    >>> tokens.take(), tokens.accept("="), tokens.until(";"), tokens.next
    ('a', True, ['1', '2'], '')
    """

    def __init__(self, text: str, *, token: str, comment: str) -> None:
        self._text = text.rstrip()
        # What is no token swallows the rest, so that no failed match is ever tried again.
        self._pattern = re.compile(rf"(?:\s+|{comment})*+({token}|(?s:.*))")
        self._items = [*filter(None, self._pattern.findall(self._text)), ""]
        self.position = 0
        if len(self._items) > 1 and not re.fullmatch(token, rest := self._items[-2]):
            if rest.startswith(('"', "/*")):
                fault = "a quotation or a comment is not closed"
            else:
                fault = f"unexpected {rest[0]!r}; a name that holds it takes double quotes"
            raise self.error(fault, len(self._items) - 2)

    @property
    def next(self) -> str:
        return self._items[self.position]

    @property
    def second(self) -> str:
        """The token after the next."""
        return self.next and self._items[self.position + 1]

    def take(self) -> str:
        if not (item := self._items[self.position]):
            raise self.error("the text ends too early")
        self.position += 1
        return item

    def accept(self, word: str) -> bool:
        """Move past the next token if it is this word, in any letter case."""
        found = self._items[self.position].lower() == word
        self.position += found
        return found

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(repr(word))

    def until(self, closer: str) -> list[str]:
        """The tokens before the next `closer`, moving past it."""
        try:
            end = self._items.index(closer, self.position)
        except ValueError:
            raise self.error(f"the text ends before the closing {closer!r}") from None
        items, self.position = self._items[self.position : end], end + 1
        return items

    def line(self, position: int) -> int:
        match = next(islice(self._pattern.finditer(self._text), position, None))
        return line_of(self._text, match.start(1))

    def error(self, fault: str, position: int | None = None) -> InputError:
        return at_line(self.line(self.position if position is None else position), fault)

    def unexpected(self, wanted: str) -> InputError:
        found = repr(self.next[:40]) if self.next else "the end of the text"
        return self.error(f"expected {wanted}, but found {found}")
