"""Window labels and their bounds (§6.3), in seconds since 1970 without leap seconds."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from reference.mortie.requirements.hive import LABEL_GRAMMAR, SCHEDULE
from reference.requirement import Rejected

ALL = "all"
NONE, EXPLICIT, QUARTERLY = "none", "explicit", "quarterly"
DAY = 86_400

_YEAR, _MONTH = "(?P<year>[0-9]{4})", "(?P<month>[0-9]{2})"
_CALENDARS = {
    "yearly": (re.compile(_YEAR), "YYYY"),
    "monthly": (re.compile(_YEAR + _MONTH), "YYYYMM"),
    "daily": (re.compile(_YEAR + _MONTH + "(?P<day>[0-9]{2})"), "YYYYMMDD"),
    QUARTERLY: (re.compile(_YEAR + "Q(?P<quarter>[1-4])"), "YYYYQ[1-4]"),
}
CALENDAR_SCHEDULES = tuple(_CALENDARS)
SCHEDULES = (NONE, *CALENDAR_SCHEDULES, EXPLICIT)

_MONTHS_IN = {"yearly": 12, QUARTERLY: 3, "monthly": 1}
_EXPLICIT_LABEL = re.compile(r"[0-9A-Za-z-]{1,32}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097


class Window(NamedTuple):
    start: int
    end: int
    """Exclusive."""


def check_explicit_label(label: object) -> str:
    """The grammar alone. Whether `all` may be declared depends on the store's version."""
    if not isinstance(label, str) or not _EXPLICIT_LABEL.fullmatch(label):
        raise Rejected(LABEL_GRAMMAR, f"the label {label!a:.80} is not 1 to 32 letters, digits and hyphens")
    return label


def calendar_window(schedule: str, label: str) -> Window:
    _check_calendar(schedule)
    pattern, form = _CALENDARS[schedule]
    if not (match := pattern.fullmatch(label)):
        raise Rejected(LABEL_GRAMMAR, f"the label {label!a:.80} is not {form}, as {schedule} labels are")
    fields = {name: int(digits) for name, digits in match.groupdict().items()}
    year = fields["year"]
    month = 3 * fields["quarter"] - 2 if "quarter" in fields else fields.get("month", 1)
    try:
        start = _midnight(year, month, fields.get("day", 1))
    except ValueError:
        raise Rejected(LABEL_GRAMMAR, f"the label {label} names no date") from None
    if schedule == "daily":
        return Window(start, start + DAY)
    years, next_month = divmod(month - 1 + _MONTHS_IN[schedule], 12)
    return Window(start, _midnight(year + years, next_month + 1, 1))


def label_at(schedule: str, time: int) -> str:
    """Return the label of the calendar window that holds `time`."""
    _check_calendar(schedule)
    year, month, day = _date_of(time)
    if not 0 <= year <= 9999:
        raise Rejected(LABEL_GRAMMAR, f"the year {year} does not have four digits")
    tails = {"monthly": f"{month:02}", "daily": f"{month:02}{day:02}", QUARTERLY: f"Q{(month + 2) // 3}"}
    return f"{year:04}{tails.get(schedule, '')}"


def parse_time(text: object) -> int | None:
    """Read an ISO 8601 time or date, as UTC if it names no zone. Return None for anything else."""
    if not isinstance(text, str):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1)


def parse_time_range(value: object) -> tuple[int, int] | None:
    """Read [first, last], both inclusive. Return None unless it is two times in order."""
    if not isinstance(value, list) or len(value) != 2:
        return None
    first, last = map(parse_time, value)
    return None if first is None or last is None or first > last else (first, last)


def render_time(time: int) -> str:
    year, month, day = _date_of(time)
    minutes, second = divmod(time % DAY, 60)
    return f"{year:04}-{month:02}-{day:02}T{minutes // 60:02}:{minutes % 60:02}:{second:02}+00:00"


def _check_calendar(schedule: str) -> None:
    if schedule not in CALENDAR_SCHEDULES:
        raise Rejected(SCHEDULE, f"{schedule!a:.80} is not a calendar schedule", list(CALENDAR_SCHEDULES))


# Labels reach the years 0 and 10000, which `date` does not. The calendar repeats every 400 years.
def _midnight(year: int, month: int, day: int) -> int:
    cycles, years = divmod(year - _EPOCH.year, _CYCLE_YEARS)
    days = (date(_EPOCH.year + years, month, day) - _EPOCH.date()).days
    return (cycles * _CYCLE_DAYS + days) * DAY


def _date_of(time: int) -> tuple[int, int, int]:
    cycles, days = divmod(time // DAY, _CYCLE_DAYS)
    day = _EPOCH + timedelta(days)
    return day.year + cycles * _CYCLE_YEARS, day.month, day.day
