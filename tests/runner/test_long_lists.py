"""Long lists of numbers take a short cut, which must accept and refuse just what a short list does."""

import math

import pytest

from conformance import wire

TEXTS = ["1", "-0", "+1", "1_0", " 1", "", "-", "1-", "\u0661", "1.", ".5", "1e3", "e", "1" * 401, "0x1"]
TEXTS += ["NaN", "nan", "-Infinity", "inf", "INF", "Infinit", "\ud800"]


def outcome(kind, form):
    try:
        return repr(wire.decode(kind, form)[-1])
    except wire.WireError:
        return "refused"


@pytest.mark.parametrize("scalar", [wire.U64, wire.I64, wire.F64, wire.INT, wire.TEXT])
@pytest.mark.parametrize("nested", [False, True])
def test_a_long_list_is_decoded_as_a_short_one(scalar, nested):
    usual, kind = 7 if scalar == wire.INT else "7", wire.list_of(wire.list_of(scalar) if nested else scalar)
    seen = set()
    for odd in (*TEXTS, 1, 1.5, True, None, ["1"], {}):
        before, last = ([usual], [usual, odd]) if nested else (usual, odd)
        seen.add(short := outcome(kind, [before, last]))
        assert outcome(kind, [before] * 99 + [last]) == short, odd
    assert "refused" in seen and len(seen) > 1


def test_a_zero_keeps_its_sign_whichever_came_first():
    texts = wire.encode(wire.list_of(wire.F64), [0.0, -0.0, 0.0, 1.5, 1.5, -math.inf])
    assert texts == ["0.0", "-0.0", "0.0", "1.5", "1.5", "-Infinity"]
