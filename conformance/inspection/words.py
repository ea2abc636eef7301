"""What a morton word, a decimal id or a toc word says. A number may be any of them, so each is tried."""

import re
from contextlib import suppress

from conformance.errors import CannotRun
from conformance.inspection.hive.cells import cell_feature, centre_of
from conformance.inspection.model import Document, Inspection, Picture, stated
from reference.mortie.ellipsoid import AUTHALIC
from reference.mortie.exact import geometry, toc, words
from reference.mortie.exact.resolution import cell_scale_km
from reference.mortie.exact.strings import from_decimal, to_decimal
from reference.mortie.exact.timescale import time_to_utc
from reference.mortie.hive.paths import node_path
from reference.mortie.layout import BODY_TUPLES, POINT_MARK, PREFIX_SHIFT, SUFFIX_MASK, WORD_BITS
from reference.mortie.toc_layout import HIGH_SHIFT, LOW_MASK
from reference.requirement import Rejected

_NUMBER = re.compile(r"-?[0-9]{1,20}|0x[0-9a-f]{1,16}")


def inspect_word(given: str) -> Inspection:
    text = given.strip().strip("\"'").lower().replace("_", "")
    found = Inspection(subject="word", kind="word", location=given)
    readings = found.facts["readings"] = []
    word = _number(text)
    try:
        readings.append(_cell(found, "decimal id", from_decimal(text)))
    except Rejected as refusal:
        if word is None:
            raise CannotRun(
                f"--word is no 64-bit number, in decimal or 0x hex, and {refusal.message}."
            ) from None
    # As a word, a short id would be null or a time before 1887, which nobody means.
    if word is None or (readings and abs(word) < 1 << PREFIX_SHIFT):
        return found
    if word < 0:
        word += 1 << WORD_BITS
        found.notes.append(f"Words are unsigned. This was read as the signed view of {word}.")
    refusal_as_cell = None
    try:
        readings.append(_cell(found, "morton word", word))
    except Rejected as refusal:
        refusal_as_cell = refusal
        mended = f"; without them it is {to_decimal(words.canonical(word))}" if words.is_valid(word) else ""
        found.notes.append(f"It is no morton word: {refusal.message}{mended}.")
    if toc.toc_is_valid(word):
        readings.append(_time(word))
    else:
        cause = (
            "its range does not end after it starts" if toc.toc_is_range(word) else "it is past April 2142"
        )
        found.notes.append(f"It is no toc word: {cause}.")
    if refusal_as_cell and not readings:
        found.add(given, refusal_as_cell)
    if len(readings) > 1:
        found.notes.append(
            "Each reading is valid. Only the place that the value came from says which is meant."
        )
    return found


def _number(text: str) -> int | None:
    if not _NUMBER.fullmatch(text):
        return None
    number = int(text, 16 if "x" in text else 10)
    return number if -(1 << WORD_BITS - 1) <= number < 1 << WORD_BITS else None


def _cell(found: Inspection, name: str, word: int) -> Document:
    element, decimal = words.unpack(word), to_decimal(word)
    cell, body = decimal.removesuffix(POINT_MARK), "".join(map(str, element.tuples[:BODY_TUPLES]))
    corners = zip(("south", "east", "north", "west"), geometry.cell_corners(word), strict=True)
    found.pictures.append(Picture(f"The cell {cell}", "cell", lambda _: [cell_feature(cell, AUTHALIC)]))
    return stated(
        {
            "name": name,
            "id": decimal,
            "word": str(word),
            "hex": f"{word:#018x}",
            "fields": stated({"prefix": word >> PREFIX_SHIFT, "body": body, "suffix": word & SUFFIX_MASK}),
            "is_point": element.point,
            "base_cell": element.base_cell,
            "order": element.order,
            "nested_id": str(words.to_nested(word)[0]),
            "centre": centre_of(cell, AUTHALIC),
            "latitude": "geodetic, of a cell binned on authalic latitude",
            "width_km": float(f"{cell_scale_km(element.order):.4g}"),
            "hive_folder": None if element.point else node_path(cell),
            "corners": [
                {"corner": side, "lon": lon - 360 * (lon > 180), "lat": lat} for side, (lat, lon) in corners
            ],
        }
    )


def _time(word: int) -> Document:
    start, end = toc.toc_decode(word)
    is_range = toc.toc_is_range(word)
    times = {"start": start, "end": end} if is_range else {"time": start}
    return {
        "name": "toc word",
        "word": str(word),
        "hex": f"{word:#018x}",
        "fields": {"high": str(word >> HIGH_SHIFT), "flag": int(not is_range), "low": str(word & LOW_MASK)},
        "is_range": is_range,
        **{key: _utc(time) for key, time in times.items()},
        **{f"{key}_ns_since_1850": str(time) for key, time in times.items()},
    }


def _utc(time: int) -> str:
    with suppress(Rejected):
        return f"{time_to_utc(time)}Z"
    return "the end of toc time, in April 2142"
