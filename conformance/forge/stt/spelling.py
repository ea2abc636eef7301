"""Writes one JSON value in any of the ways that serializers do."""

import json
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

_HTML = re.compile("[<>&\u2028\u2029]")
_SPACES = {
    "indented": ("\n", "  ", ": "),
    "compact": ("", "", ":"),
    "windows": ("\r\n", "\t", ": "),
    "loose": (" \r \n", " \t", "\n\t:\r "),
}
"""What breaks a line, indents it, and follows a key."""


@dataclass(frozen=True)
class Spelling:
    """The default is upstream's for a manifest. Integers have only one spelling."""

    spaces: Literal["indented", "compact", "windows", "loose"] = "indented"
    around: str = ""
    """Whitespace before and after the whole value."""
    keys: Literal["kept", "sorted", "backwards"] = "kept"
    escapes: Literal["fewest", "ascii", "html", "solidus", "all"] = "fewest"
    """As serde, Python, Go and PHP escape text, or every character."""
    floats: Literal["shortest", "whole", "exponent", "capital", "positional"] = "shortest"
    """2.0, 2, 2.00000000000000000e0, 0.2E+01, or every digit of the exact value."""

    @property
    def canonical(self) -> "Spelling":
        """The nearest that TILE_META allows."""
        escapes = "ascii" if self.escapes == "all" else self.escapes
        return Spelling("compact", "", "sorted", escapes, self.floats)

    @property
    def compact(self) -> "Spelling":
        """For JSON within Arrow metadata, which upstream does not indent."""
        return replace(self, spaces="compact") if self.spaces == "indented" else self

    def __call__(self, value: Any) -> bytes:
        if self == COMPACT_SPELLING:
            return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
        return (self.around + self._value(value, 0) + self.around).encode()

    def _value(self, value: Any, depth: int) -> str:
        newline, indent, colon = _SPACES[self.spaces]
        if isinstance(value, dict):
            keys = sorted(value) if self.keys == "sorted" else list(value)
            keys = keys[::-1] if self.keys == "backwards" else keys
            ends, items = "{}", [self._text(key) + colon + self._value(value[key], depth + 1) for key in keys]
        elif isinstance(value, list | tuple):
            ends, items = "[]", [self._value(item, depth + 1) for item in value]
        elif isinstance(value, str):
            return self._text(value)
        else:
            return self._float(value) if isinstance(value, float) else json.dumps(value)
        inner, outer = newline + indent * (depth + 1), newline + indent * depth
        if not items:
            return outer.join(ends) if self.spaces == "loose" else ends
        return ends[0] + inner + f",{inner}".join(items) + outer + ends[1]

    def _text(self, text: str) -> str:
        if self.escapes == "all":
            digits = text.encode("utf-16-be").hex().upper()
            return '"' + "".join(rf"\u{digits[at : at + 4]}" for at in range(0, len(digits), 4)) + '"'
        quoted = json.dumps(text, ensure_ascii=self.escapes == "ascii")
        if self.escapes == "html":
            return _HTML.sub(lambda found: rf"\u{ord(found[0]):04x}", quoted)
        return quoted.replace("/", r"\/") if self.escapes == "solidus" else quoted

    def _float(self, number: float) -> str:
        exact = Decimal(number)
        if self.floats == "shortest" or not exact.is_finite():
            return json.dumps(number)
        if self.floats == "whole":
            return repr(number).removesuffix(".0")
        if self.floats == "positional":
            return f"{exact:f}"
        digits, exponent = f"{abs(number):.17e}".split("e")
        sign = "-" if exact.is_signed() else ""
        if self.floats == "exponent":
            return f"{sign}{digits}e{int(exponent)}"
        return f"{sign}0.{digits.replace('.', '')}E{int(exponent) + 1:+03}"


USUAL_SPELLING = Spelling()
COMPACT_SPELLING = Spelling("compact")
"""The quickest to write."""
