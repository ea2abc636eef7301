"""One headless browser for all the tests of pages. CONFORMANCE_BROWSER=firefox chooses the other."""

import os
import shutil
from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / ".tox/axe/node_modules/axe-core/axe.min.js"
LAUNCH = {
    "chromium": {
        "args": [
            "--disable-gpu",
            "--disable-quic",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
    },
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {
            "network.dns.disabled": True,
            "network.proxy.type": 0,
            # Back loads the page anew, as in Playwright's Chromium, so that the page must restore its filter.
            "browser.sessionhistory.max_total_viewers": 0,
        },
    },
}
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


# Playwright's event loop must end before tests that start their own.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    name = os.environ.get("CONFORMANCE_BROWSER", "chromium")
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if not program:
        pytest.skip(f"{name} is not on PATH")
    with sync_playwright() as playwright:
        started = playwright[name].launch(executable_path=program, **LAUNCH[name])
        yield started
        started.close()


@pytest.fixture(scope="session")
def axe():
    if not AXE.exists():
        pytest.skip("axe-core is missing: npm install --prefix .tox/axe axe-core")
    return AXE.read_text(encoding="utf-8")
