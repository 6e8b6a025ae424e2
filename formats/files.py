"""Text in and out of files, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError, LimitError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 30


def read_text(path: PathLike) -> str:
    """The text of a UTF-8 file, gzipped if its name ends in .gz."""
    import gzip
    import zlib

    opener = gzip.open if os.fspath(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text = (
                file.read(MAX_FILE_BYTES + 1) if os.path.getsize(path) <= MAX_FILE_BYTES else None
            )
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if text is None or len(text) > MAX_FILE_BYTES:
        raise LimitError(f"{path}: larger than the limit of 1 GB for a file")
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8")
    return text


def write_file(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step, so that it is never seen half written."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe stays one
            Path(path).write_bytes(data)
            return
        try:
            with open(draft, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before the message of any error in its content."""
    try:
        yield
    except (InputError, LimitError) as error:
        raise type(error)(f"{source}: {error}") from None
