"""What dataset generators draw with.

A generator takes a `Random`, so a seed, Hypothesis's `strategies.randoms` or a `Tape` can drive it. It
shrinks well if it puts the plainest choice first and makes its lists with `several`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

T = TypeVar("T")

_FLOAT_BITS = 53


def one_in(rng: Random, times: int) -> bool:
    """True once in so many times, and false in the plainest dataset."""
    return rng.randrange(times) == times - 1


def near_a_power(rng: Random, most: int) -> int:
    """A number from 0 to `most`, most often beside a power of two at which a machine type gives out."""
    edges = [0, *(1 << bits for bits in (7, 8, 15, 16, 24, 31, 32, 53, 63) if 1 << bits <= most), most]
    if one_in(rng, 4):
        return rng.randint(0, most)
    return min(max(rng.choice(edges) + rng.choice((0, 1, -1)), 0), most)


def several(rng: Random, draw: Callable[[Random], T], least: int, most: int) -> list[T]:
    """From `least` to `most` items. `draw` must use the `Random` that it is given."""
    if isinstance(rng, Tape):
        return [draw(part) for part in rng.parts(least, most)]
    return [draw(rng) for _ in range(rng.randint(least, most))]


def apart(rng: Random, draw: Callable[[Random], T]) -> T:
    """Draw something that stays as it is while what was drawn before it shrinks."""
    return several(rng, draw, 1, 1)[0]


@dataclass(frozen=True)
class Choices:
    """What a generator drew. Any `Choices` make a lawful dataset: what they lack counts as 0."""

    numbers: list[int] = field(default_factory=list)
    lists: list[list["Choices"]] = field(default_factory=list)
    """For each call of `several`, the choices of each item."""

    @property
    def size(self) -> tuple[int, int]:
        """How many items there are at all depths, and then how many numbers are not 0."""
        sizes = [item.size for items in self.lists for item in items]
        items, numbers = len(sizes) + sum(each[0] for each in sizes), sum(each[1] for each in sizes)
        return items, numbers + sum(map(bool, self.numbers))

    def shorter(self) -> Iterator["Choices"]:
        """Yield these choices with items left out of one list, the outermost lists first."""
        for index, items in enumerate(self.lists):
            kept = [[], *([item] for item in items)] if len(items) > 2 else []
            without = [[*items[:place], *items[place + 1 :]] for place in range(len(items))]
            yield from (self._with_list(index, each) for each in kept + without)
        yield from self._within(Choices.shorter)

    def plainer(self) -> Iterator["Choices"]:
        """Yield these choices with some numbers made 0."""
        drawn = [place for place, number in enumerate(self.numbers) if number]
        for places in [drawn] * (len(drawn) > 1) + [[place] for place in drawn]:
            yield replace(self, numbers=[0 if at in places else n for at, n in enumerate(self.numbers)])
        yield from self._within(Choices.plainer)

    def _within(self, simpler: Callable[["Choices"], Iterator["Choices"]]) -> Iterator["Choices"]:
        for index, items in enumerate(self.lists):
            for place, item in enumerate(items):
                for each in simpler(item):
                    yield self._with_list(index, [*items[:place], each, *items[place + 1 :]])

    def _with_list(self, index: int, items: list["Choices"]) -> "Choices":
        return replace(self, lists=[*self.lists[:index], items, *self.lists[index + 1 :]])


class Tape(Random):
    """Draws what `source` would, be it a `Random` or earlier choices, and keeps what it drew in `drawn`."""

    def __init__(self, source: Random | Choices) -> None:
        self._source = source
        self.drawn = Choices()

    def parts(self, least: int, most: int) -> list["Tape"]:
        sources: Sequence[Random | Choices]
        if isinstance(self._source, Random):
            sources = [self._source] * self._source.randint(least, most)
        else:
            index = len(self.drawn.lists)
            items = self._source.lists[index][:most] if index < len(self._source.lists) else []
            sources = items + [Choices()] * (least - len(items))
        parts = list(map(Tape, sources))
        self.drawn.lists.append([part.drawn for part in parts])
        return parts

    def random(self) -> float:
        return self._next(1 << _FLOAT_BITS, lambda rng: int(rng.random() * 2**_FLOAT_BITS)) / (
            1 << _FLOAT_BITS
        )

    def getrandbits(self, bits: int, /) -> int:
        return self._next(1 << bits, lambda rng: rng.getrandbits(bits))

    def _randbelow(self, bound: int) -> int:
        """`Random` makes every whole number with this. Its own would take a varying number of draws."""
        return self._next(bound, lambda rng: rng.randrange(bound))

    def _next(self, bound: int, fresh: Callable[[Random], int]) -> int:
        if isinstance(self._source, Random):
            number = fresh(self._source)
        else:
            index = len(self.drawn.numbers)
            number = self._source.numbers[index] % bound if index < len(self._source.numbers) else 0
        self.drawn.numbers.append(number)
        return number
