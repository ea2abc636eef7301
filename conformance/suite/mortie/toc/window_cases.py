"""Cases for the window predicates and their conservatism (§11.3, §11.7)."""

from collections.abc import Callable, Iterator
from itertools import combinations

from conformance.suite.engine.family import Draft, Family, accepts, family, rejects
from conformance.suite.mortie.toc.draws import LARGEST
from conformance.suite.mortie.toc.operations import TOC_CONTAINS, TOC_DECODE, TOC_OVERLAPS
from conformance.suite.mortie.toc.samples import EXTREMES, INSIDE, LINES, around_the_grids
from reference.mortie.exact.toc import toc_decode, toc_from_range, toc_from_time
from reference.mortie.requirements import toc as required
from reference.mortie.toc_layout import Q_END_NS, Q_START_NS, TOC_MAX_NS
from reference.requirement import Requirement

Drafts = Callable[[], Iterator[Draft]]


def _for_both(requirement: Requirement, hunts: str) -> Callable[[Drafts], list[Family]]:
    def declare(drafts: Drafts) -> list[Family]:
        stem = drafts.__name__.replace("_", "-")
        return [
            Family(requirement, TOC_OVERLAPS, f"{stem}.overlaps", hunts, drafts),
            Family(requirement, TOC_CONTAINS, f"{stem}.contains", hunts, drafts),
        ]

    return declare


def _on_envelope_bounds() -> Iterator[Draft]:
    for year, line in LINES.items():
        word = toc_from_range(line + Q_START_NS, line + Q_END_NS)
        first, past = toc_decode(word)
        bounds = {
            f"{name}{step:+}": bound + step
            for name, bound in {"first": first, "past": past}.items()
            for step in (-1, 0, 1)
        }
        for start, end in combinations(bounds, 2):
            yield accepts(f"{year}-{start}-to-{end}", word=word, start=bounds[start], end=bounds[end])
    for name, word in EXTREMES.items():
        yield accepts(f"{name}-in-all-time", word=word, start=0, end=TOC_MAX_NS)


ENVELOPE_BOUNDS = [
    Family(
        requirement, operation, "envelope-bounds", "A bound taken as closed, or as open.", _on_envelope_bounds
    )
    for requirement, operation in ((required.OVERLAPS, TOC_OVERLAPS), (required.CONTAINS, TOC_CONTAINS))
]


@_for_both(required.TIMESTAMP_ENVELOPE, "A timestamp taken as empty, or given the slack of a range.")
def beside_an_instant() -> Iterator[Draft]:
    for year, line in LINES.items():
        time = line + INSIDE
        for start, end in combinations(range(-1, 3), 2):
            yield accepts(
                f"{year}{start:+}-to{end:+}", word=toc_from_time(time), start=time + start, end=time + end
            )


def _both_variants() -> Iterator[tuple[str, int, int]]:
    for year, line in LINES.items():
        yield f"{year}-timestamp", toc_from_time(line + INSIDE), line + INSIDE
        yield f"{year}-range", toc_from_range(line, line + INSIDE), line + INSIDE


@_for_both(required.INVERTED_WINDOW, "An inverted window that is swapped, or that merely finds nothing.")
def inverted() -> Iterator[Draft]:
    for name, word, time in _both_variants():
        yield accepts(f"{name}-in-order", word=word, start=time - 1, end=time + 2)
        yield rejects(f"{name}-by-one", word=word, start=time + 1, end=time)
        yield rejects(f"{name}-by-the-span", word=word, start=TOC_MAX_NS - 1, end=0)
        # Read as signed, this start is negative and the window in order.
        yield rejects(f"{name}-from-bit-63", word=word, start=2**63, end=time + 2)


@_for_both(required.EMPTY_WINDOW, "An empty window that is refused, or that hits the envelope around it.")
def empty() -> Iterator[Draft]:
    for name, word, time in _both_variants():
        for place, bound in {"inside": time, "at-line": time - INSIDE, "at-epoch": 0}.items():
            yield accepts(f"{name}-{place}", word=word, start=bound, end=bound)


@_for_both(required.WIDE_WINDOW, "Bounds that are read as signed, or held to the encoders' ceiling.")
def open_ended() -> Iterator[Draft]:
    word = EXTREMES["last-timestamp"]
    for name, end in {"past-ceiling": TOC_MAX_NS + 1, "bit-63": 2**63, "largest": LARGEST}.items():
        yield accepts(f"epoch-to-{name}", word=word, start=0, end=end)
        yield accepts(f"ceiling-to-{name}", word=word, start=TOC_MAX_NS, end=end)


@_for_both(required.WIDE_WINDOW, "A bound that wraps when it is rounded to a code, or is cut to 63 bits.")
def beyond_the_span() -> Iterator[Draft]:
    line = LINES["1986"]
    windows = {
        "to-largest": (0, LARGEST),
        "to-just-past-bit-63": (0, 2**63 + 1),
        "to-last-line": (1, 2**64 - Q_END_NS + 1),
        "from-bit-63": (2**63, LARGEST),
        "around-its-image": (2**63 + line - Q_END_NS, 2**63 + line + 2 * Q_END_NS),
        "empty-at-largest": (LARGEST, LARGEST),
    }
    words = {"timestamp": toc_from_time(line), "range": toc_from_range(line, line)}
    for kind, word in (words | {"last-range": EXTREMES["last-range"]}).items():
        for name, (start, end) in windows.items():
            yield accepts(f"{kind}-{name}", word=word, start=start, end=end)


@_for_both(required.INVERTED_WINDOW, "A window checked after it is clamped, or after an early answer.")
def inverted_elsewhere() -> Iterator[Draft]:
    word = EXTREMES["shortest-range"]
    yield accepts("in-order", word=word, start=0, end=1)
    for name, end in {"epoch": 0, "ceiling": TOC_MAX_NS, "bit-63": 2**63 - 1, "largest": LARGEST - 1}.items():
        yield rejects(f"at-{name}", word=word, start=end + 1, end=end)
    yield rejects("widest", word=word, start=LARGEST, end=0)


@_for_both(required.TIMESTAMP_ENVELOPE, "A bound that goes wrong at an end of the span, or on a grid line.")
def tight_windows() -> Iterator[Draft]:
    line = LINES["2026"]
    on_lines = {"on-a-line": toc_from_time(line), "before-a-line": toc_from_time(line - 1)}
    for kind, word in (EXTREMES | on_lines).items():
        first, last = toc_decode(word)
        past = max(last, first + 1)
        windows = {
            "exact": (first, past),
            "before": (0, first),
            "after": (past, TOC_MAX_NS),
            "late": (first + 1, past),
            "short": (first, past - 1),
        }
        for name, (start, end) in windows.items():
            yield accepts(f"{kind}-{name}", word=word, start=start, end=end)


def _real_intervals() -> Iterator[tuple[str, int, int, int]]:
    for name, start in around_the_grids():
        yield name, toc_from_range(start, start + Q_END_NS), start, start + Q_END_NS


@family(required.NEVER_UNDER_REPORTS, TOC_OVERLAPS, hunts="A miss of the first or last real nanosecond.")
def touching_the_content() -> Iterator[Draft]:
    for name, word, first, last in _real_intervals():
        yield accepts(f"{name}-first", word=word, start=first - INSIDE, end=first + 1)
        yield accepts(f"{name}-last", word=word, start=last, end=last + INSIDE)


@family(required.NEVER_OVER_REPORTS, TOC_CONTAINS, hunts="A window rounded outward to the grids.")
def one_nanosecond_short() -> Iterator[Draft]:
    for name, word, first, last in _real_intervals():
        yield accepts(f"{name}-first", word=word, start=first + 1, end=TOC_MAX_NS)
        yield accepts(f"{name}-last", word=word, start=0, end=last)


@family(required.EDGE_SLACK, TOC_OVERLAPS, hunts="A window padded by a unit, on top of the envelope's slack.")
def beyond_the_slack() -> Iterator[Draft]:
    for name, word, first, last in _real_intervals():
        yield accepts(f"{name}-leading", word=word, start=0, end=first - Q_START_NS + 1)
        yield accepts(f"{name}-trailing", word=word, start=last + Q_END_NS, end=TOC_MAX_NS)


@family(required.EDGE_SLACK, TOC_CONTAINS, hunts="A demand for more room than the envelope's slack.")
def room_for_the_slack() -> Iterator[Draft]:
    for name, word, first, last in _real_intervals():
        yield accepts(name, word=word, start=first - Q_START_NS + 1, end=last + Q_END_NS)


@_for_both(required.ZERO_WORD, "A fill value that is refused, or taken for an instant at the epoch.")
def fill_value() -> Iterator[Draft]:
    return (accepts(f"epoch-to-{end}", word=0, start=0, end=end) for end in (0, 1, Q_END_NS, TOC_MAX_NS))


@family(
    required.ZERO_WORD, TOC_OVERLAPS, hunts="A fill value taken for all time, or an end code of 0 for none."
)
def fill_value_later() -> Iterator[Draft]:
    for name, start in {"first-nanosecond": 1, **LINES}.items():
        yield accepts(f"from-{name}", word=0, start=start, end=start + Q_END_NS)


@family(required.ZERO_WORD, TOC_DECODE, hunts="A fill value that is refused.")
def decode_fill_value() -> Iterator[Draft]:
    yield accepts("zero", word=0)
