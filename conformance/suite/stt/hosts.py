"""Reading over HTTP from hosts that behave as CDNs and real networks do."""

from enum import StrEnum

from conformance.suite.engine.family import Family
from conformance.suite.stt.wire import HTTP_READ
from conformance.suite.stt.wire_cases import redeploys, spread_queries
from reference.stt.requirements.deployment import MANIFEST_REFETCHED
from reference.stt.requirements.objects import ANY_HOST


class Habit(StrEnum):
    """Only a client that offers gzip gets it."""

    GZIPS = "gzipped-manifest"
    STREAMS = "manifest-of-no-length"
    """As `GZIPS`, but without a Content-Length."""
    LAGS = "late-replies"
    """Of requests that come together the first is answered last, and each body comes in two pieces."""
    REDEPLOYS = "redeployed"
    """The target reads the URL twice. The first time, which is not judged, it gets the earlier manifest."""


_HUNTS = {
    Habit.GZIPS: "A Content-Length that is taken for the size of a manifest that came compressed.",
    Habit.STREAMS: "A manifest that is refused, or read as empty, for lack of a Content-Length.",
    Habit.LAGS: "Replies that are matched to requests by their order, or a body cut at its first piece.",
}


HOSTED = [Family(ANY_HOST, HTTP_READ, str(habit), hunts, spread_queries) for habit, hunts in _HUNTS.items()]
REDEPLOYED = Family(
    MANIFEST_REFETCHED, HTTP_READ, str(Habit.REDEPLOYS), "A manifest that is cached by its URL.", redeploys
)

HABITS = {f"{each.requirement.id}/{each.name}": Habit(each.name) for each in (*HOSTED, REDEPLOYED)}
"""By group."""
