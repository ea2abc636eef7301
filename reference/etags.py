"""The ETags that a server has lately sent, so that an object's identity seldom costs a request."""

import threading
from itertools import islice

_REMEMBERED = 100_000


class ETags:
    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted
        self._tags: dict[str, str | None] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._tags

    def get(self, key: str) -> str | None:
        """None if the object has none, only a weak one, or has had two."""
        return self._tags.get(key)

    def note(self, key: str, sent: str | None) -> None:
        if not self._wanted:
            return
        # Listings and replies differ in whether they quote it.
        tag = f"etag {bare}" if sent and not sent.startswith("W/") and (bare := sent.strip('"')) else None
        with self._lock:
            if len(self._tags) >= _REMEMBERED:
                self._tags = dict(islice(self._tags.items(), _REMEMBERED // 4, None))
            if self._tags.setdefault(key, tag) != tag:
                self._tags[key] = None
