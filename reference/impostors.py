"""Recognises what servers send in place of an object while they claim success."""

import json
import re

SNIFFED_BYTES = 512
_MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|error)", re.IGNORECASE
)
_PROSE = re.compile(rb"(?!\s*[\[{])(?=.*[a-z]{2})[^\x00-\x08\x0e-\x1f]+", re.IGNORECASE | re.DOTALL)
_NOTICE_BYTES = 4096
_NOTICE_KEYS = {"error", "errors", "message", "msg", "detail", "status", "code", "success"}
_HTML = ("text/html", "application/xhtml+xml")


def is_html(media_type: str) -> bool:
    return media_type.lower().startswith(_HTML)


def is_page(start: bytes, media_type: str) -> bool:
    """The label alone is not enough, since some hosts call every file HTML."""
    start = start[:SNIFFED_BYTES]
    return bool(_MARKUP.match(start)) or (is_html(media_type) and _is_prose(start))


def is_notice(body: bytes) -> bool:
    """Whether it reads like "Please sign in" or {"error": "slow down"}. So might a damaged file."""
    if len(body) > _NOTICE_BYTES:
        return False
    if not body.lstrip().startswith(b"{"):
        return not body.strip() or _is_prose(body)
    try:
        return not _NOTICE_KEYS.isdisjoint(map(str.lower, json.loads(body)))
    except (ValueError, RecursionError):
        return False


def _is_prose(text: bytes) -> bool:
    return bool(_PROSE.fullmatch(text)) and text.decode(errors="replace").count("\ufffd") <= len(text) // 16
