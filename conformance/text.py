"""Keeps text from a dataset or a target from acting on whatever displays it."""

import difflib
from collections.abc import Iterable


def printable(text: str) -> str:
    """Write control characters, direction marks and lone surrogates as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return ' Did you mean ...?' for a near miss, or nothing."""
    close = difflib.get_close_matches(word[:200], list(known), n=1, cutoff=0.7)
    return f" Did you mean {close[0]}?" if close else ""
