"""The pages in headless Chromium, which starts once."""

import html
import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from conformance.text import printable
from tests.report import examples
from tests.report.examples import rendered

PAGES = ["failing.html", "dataset.html", "hostile.html", "matrix.html"]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.add(self.path[1:])
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.pages.get(self.path[1:], "").encode())

    def log_message(self, *arguments):
        pass


def without_policy(page):
    """The policy is a second guard, which would hide a hole in the first."""
    bare, removed = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page)
    assert removed == 1
    return bare


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        text = examples.hostile_text(address)
        server.requested = set()
        server.pages = {
            "probe.html": Path(__file__).with_name("probe.html").read_text(),
            "failing.html": rendered(examples.failing(), ".html"),
            "dataset.html": rendered(examples.dataset(), ".html"),
            "hostile.html": without_policy(rendered(examples.hostile(text), ".html")),
            "matrix.html": without_policy(rendered([examples.hostile(text), examples.failing()], ".html")),
        }
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        profile = f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"
        try:
            command = [chromium, *FLAGS, profile, "--dump-dom", f"{address}/probe.html"]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)
        finally:
            server.shutdown()
    printed = re.search(r'<pre id="seen">(.+?)</pre>', done.stdout)
    assert printed, done.stderr
    return json.loads(html.unescape(printed[1])) | {"requested": server.requested, "planted": text}


def test_the_filter_narrows_the_findings(seen):
    assert seen["filter"] == {
        "start": ["error", "warning"],
        "place": ["error"],
        "nothing": [],
        "cleared": ["error", "warning"],
        "unticked": ["warning"],
        "counter": "1 of 2 shown",
        "linked": ["error", "warning"],
    }


def test_nothing_is_fetched(seen):
    assert seen["requested"] - {"favicon.ico"} == {"probe.html", *PAGES}
    assert [seen[page]["fetched"] for page in PAGES] == [[]] * len(PAGES)


@pytest.mark.parametrize("page", ["hostile.html", "matrix.html"])
def test_hostile_text_stays_text(seen, page):
    assert (seen[page]["owned"], seen[page]["scripts"]) == (False, 1)
    assert printable(seen["planted"]) in seen[page]["text"]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_fits_a_phone(seen, page):
    assert (seen[page]["styled"], seen[page]["overflow"]) == (True, 0)


def test_the_pictures_are_drawn(seen):
    assert set(seen["failing.html"]["drawn"]) == {"land", "dots error", "tolerance", "mark"}
    assert set(seen["dataset.html"]["drawn"]) == {"land", "boxes covered", "boxes error", "mark"}
    assert "12,345" in seen["dataset.html"]["text"]
