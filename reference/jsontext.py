"""Strict, bounded parsing of JSON that comes from outside."""

import json
import re
from functools import cache
from itertools import accumulate
from typing import Any, NoReturn

from reference.limits import JSON_BYTES, JSON_DEPTH, JSON_DIGITS, OverLimit

# The closing quote is optional so that an unterminated string is scanned once, not once per quote.
_STRINGS = re.compile(rb'"[^"]*+"?')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ZEROS, _LONG_NUMBER = bytes.maketrans(b"-123456789", b"0" * 10), b"0" * 21


class NotJson(ValueError):
    """The bytes are not UTF-8 JSON. The message says where they stop being so."""

    @property
    def cause(self) -> str:
        """The message without its advice, for JSON that is not a file of its own."""
        return str(self).partition("; ")[0]


def parse_json(data: bytes, allow_nan: bool = False) -> Any:
    """Return the document in `data`; raise `NotJson` or `OverLimit`."""
    JSON_BYTES.check(len(data))
    if data.count(b"[") + data.count(b"{") > JSON_DEPTH.value:
        JSON_DEPTH.check(_depth(data))
    try:
        return _decoder(allow_nan, _LONG_NUMBER in data.translate(_ZEROS)).decode(data.decode("utf-8"))
    except UnicodeDecodeError as error:
        raise NotJson(f"byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        if error.doc.startswith("\ufeff"):
            raise NotJson("it starts with a byte order mark; save the file as UTF-8 without one") from None
        raise NotJson(
            f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        ) from None
    except RecursionError:
        raise OverLimit("the JSON is nested more deeply than Python can parse") from None


def _depth(data: bytes) -> int:
    structure = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    # Most strings hold no bracket, and go at once. Taking out two quotes moves nothing into or out of one.
    brackets = _STRINGS.sub(b"", structure.replace(b'""', b""))
    return max(accumulate(memoryview(brackets.translate(_STEPS)).cast("b")), default=0)


def _integer(text: str) -> int:
    if len(text) >= len(_LONG_NUMBER):
        JSON_DIGITS.check(len(text))
    try:
        return int(text)
    except ValueError:
        raise OverLimit(f"a JSON integer of {len(text):,} digits is longer than Python can parse") from None


def _constant(name: str) -> NoReturn:
    raise NotJson(f"{name} is not a JSON value")


@cache
def _decoder(allow_nan: bool, may_have_long_integers: bool) -> json.JSONDecoder:
    return json.JSONDecoder(
        parse_int=_integer if may_have_long_integers else int, parse_constant=None if allow_nan else _constant
    )
