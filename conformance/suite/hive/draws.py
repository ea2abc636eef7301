"""Random ids, labels and sets of cells, aimed at the edges."""

from random import Random
from string import ascii_letters, digits

from conformance.suite.mortie.words.draws import any_bits, any_nested, any_order
from reference.mortie.hive.ids import descendant, id_of_nested
from reference.mortie.layout import MAX_ORDER

STRAYS = {
    "newline": "\n",
    "return": "\r",
    "space": " ",
    "tab": "\t",
    "nul": "\0",
    "dot": ".",
    "slash": "/",
    "backslash": "\\",
    "plus": "+",
    "comma": ",",
    "colon": ":",
    "percent": "%",
    "at": "@",
    "bracket": "[",
    "caret": "^",
    "backtick": "`",
    "brace": "{",
    "accented-letter": "\N{LATIN SMALL LETTER E WITH ACUTE}",
    "kelvin-sign": "\N{KELVIN SIGN}",
    "long-s": "\N{LATIN SMALL LETTER LONG S}",
    "arabic-indic-digit": "\N{ARABIC-INDIC DIGIT TWO}",
    "fullwidth-digit": "\N{FULLWIDTH DIGIT ONE}",
    "en-dash": "\N{EN DASH}",
    "line-separator": "\N{LINE SEPARATOR}",
}
"""In no label, product name or id: neighbours of the ASCII ranges, and what Unicode classes let in."""

_LABELS = ("2025", "202511", "20251103", "2025Q3", "melt-2019", "2112", "-", "zarr", "All", "p")
_MAX_DEPTH = 5


def any_shard(rng: Random, most: int = MAX_ORDER) -> str:
    order = any_order(rng, most)
    return id_of_nested(any_nested(rng, order), order)


def any_name(rng: Random, alphabet: str, longest: int) -> str:
    length = rng.choice((1, 2, longest, rng.randint(1, longest)))
    return "".join(rng.choice(alphabet) for _ in range(length))


def any_label(rng: Random) -> str:
    return any_name(rng, ascii_letters + digits + "-", 32) if rng.randrange(2) else rng.choice(_LABELS)


def one_edit(rng: Random, text: str, likely: str) -> str:
    """Insert, replace or drop one character, most often at either end."""
    place = rng.choice((0, len(text) - 1, len(text), rng.randint(0, len(text))))
    inserted = rng.choice(("", *likely) if rng.randrange(2) else tuple(STRAYS.values()))
    return text[:place] + inserted + text[place + rng.randrange(2) :]


def any_ranks(rng: Random, depth: int) -> list[int]:
    """One or more ranks, ascending: lone cells and whole subtrees, some with a hole."""
    ranks: set[int] = set()
    for _ in range(rng.randint(1, 5)):
        height = rng.randint(0, min(depth, 2))
        first = any_bits(rng, 2 * (depth - height)) << 2 * height
        block = set(range(first, first + 4**height))
        ranks |= block - {first + rng.randrange(4**height)} if height and rng.randrange(2) else block
    return sorted(ranks)


def any_leaf(rng: Random) -> tuple[str, int, list[str]]:
    """A shard, a depth and the occupied cells."""
    depth = rng.randint(1, _MAX_DEPTH)
    shard = any_shard(rng, MAX_ORDER - depth)
    return shard, depth, [descendant(shard, rank, depth) for rank in any_ranks(rng, depth)]
