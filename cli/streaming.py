"""Printing lists that are too long to hold."""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from .output import progress_bar

Item = TypeVar("Item")

_CHUNK = 64  # a write, or a start of the encoder, costs more than one item


def counted(items: Iterable[Item], stage: str, total: int | None) -> Iterator[Item]:
    """The items, with a progress bar unless they are themselves scrolling past."""
    sys.stdout.flush()  # the count, printed before, should not wait for a full buffer
    if sys.stdout.isatty() or not total or total > sys.maxsize:
        yield from items
        return
    with progress_bar() as progress:
        for done, item in enumerate(items):
            progress(stage, done, total)
            yield item


def stream_lines(items: Iterable[Any], *, as_json: bool = False) -> None:
    """One line for each item: its text, or its JSON."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = (encode(item.to_json()) for item in items) if as_json else map(str, items)
    while chunk := list(islice(lines, _CHUNK)):
        sys.stdout.write("\n".join(chunk) + "\n")


def stream_json(head: dict[str, Any], key: str, items: Iterable[Any]) -> None:
    """One JSON object: the keys of `head`, then a list that is written as it is produced."""
    encode, write = json.JSONEncoder(ensure_ascii=False).encode, sys.stdout.write
    write(encode(head | {key: []}).removesuffix("]}"))
    separator, rest = "", iter(items)
    while chunk := list(islice(rest, _CHUNK)):
        write(separator + encode(chunk)[1:-1])
        separator = ", "
    write("]}\n")
