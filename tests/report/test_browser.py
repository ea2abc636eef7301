"""The pages as a reader uses them: opened from disk, at the sizes of a desktop and a phone."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from conformance.api.report import Report
from conformance.text import printable
from tests.inspection.using import ROOT, run
from tests.report import examples
from tests.report.examples import BROKEN, MET, WIDESPREAD, rendered

SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 640}}
PAGES = {
    "run": lambda: rendered(examples.sharing(), ".html"),
    "known": lambda: rendered(examples.with_baseline(examples.failing(partial=True), "new"), ".html"),
    "passing": lambda: rendered(examples.passing(), ".html"),
    "dataset": lambda: rendered(examples.dataset(), ".html"),
    "interop": lambda: rendered(examples.interop(), ".html"),
    "matrix": lambda: rendered([examples.passing(), examples.uneven(), examples.dataset()], ".html"),
}
INSPECTED = {"inspected-stt": "stt/atlas", "inspected-hive": "hive/all-time"}
UNFOLD = "document.querySelectorAll('details').forEach((each) => (each.open = true))"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, make in PAGES.items():
        (folder / f"{name}.html").write_text(make(), encoding="utf-8")
    unscripted = re.sub("<script>.*</script>", "", rendered(examples.uneven(), ".html"), flags=re.DOTALL)
    (folder / "unscripted.html").write_text(unscripted, encoding="utf-8")
    for name, dataset in INSPECTED.items():
        run("inspect", ROOT / "vectors/datasets" / dataset, "--report", folder / f"{name}.html")
    return {path.stem: path.as_uri() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def one_tab(browser):
    return browser.new_page()


@pytest.fixture
def tab(one_tab):
    errors = []

    def note(error):
        errors.append(error)

    one_tab.goto("about:blank")
    one_tab.set_viewport_size(SIZES["desktop"])
    one_tab.on("pageerror", note)
    yield one_tab
    one_tab.remove_listener("pageerror", note)
    assert errors == []


@pytest.fixture(params=SIZES)
def page(request, tab):
    tab.set_viewport_size(SIZES[request.param])
    return tab


def back(page):
    """Playwright's own ways to go back or to a fragment wait for an event that Firefox does not send."""
    page.evaluate("setTimeout(() => history.back())")


def paste_link(page, anchor):
    page.evaluate("(anchor) => (location.hash = anchor)", anchor)


def listed(page):
    return page.locator("#findings .finding:visible .about > code")


def finding(page, requirement):
    return page.locator(".finding", has=page.locator(f".about > code:text-is('{requirement.id}')")).first


def test_the_worst_fault_is_on_the_first_screen_and_leads_to_its_fix(page, url):
    page.goto(url["run"])
    worst = page.locator(".worst li").first
    expect(worst).to_be_in_viewport(ratio=1)
    expect(worst).to_contain_text(re.compile("cell_at: far off.*600 cases, 1,200 errors"))
    worst.get_by_role("link").click()
    expect(finding(page, WIDESPREAD).locator(".remedy")).to_be_in_viewport()
    expect(finding(page, WIDESPREAD).locator("summary").first).to_be_in_viewport()


def test_a_link_unfolds_its_finding_in_a_new_tab_and_an_open_one(page, url):
    page.goto(f"{url['run']}#{BROKEN.id}")
    expect(finding(page, BROKEN).locator(".permalink")).to_be_in_viewport()
    expect(finding(page, BROKEN).locator(".permalink")).to_have_attribute("href", f"#{BROKEN.id}")
    page.get_by_role("searchbox").fill("zebra")
    expect(finding(page, WIDESPREAD)).to_be_hidden()
    # Released pages had this form of link.
    paste_link(page, f"error/{WIDESPREAD.id}")
    expect(finding(page, WIDESPREAD).locator(".permalink")).to_be_in_viewport()
    paste_link(page, MET.id)
    expect(page.locator(f"[id='{MET.id}']")).to_be_in_viewport()


def test_a_card_shows_its_profile_and_back_undoes_that(page, url):
    page.goto(url["run"])
    expect(listed(page)).to_have_count(4)
    page.locator(".cards li", has_text="geometry").click()
    expect(listed(page)).to_have_text([WIDESPREAD.id])
    expect(finding(page, WIDESPREAD)).to_be_in_viewport()
    expect(page.locator(".profile:visible")).to_contain_text("point_at")
    back(page)
    expect(listed(page)).to_have_count(4)


def test_search_finds_profiles_and_every_listed_place(page, url):
    page.goto(url["run"])
    search = page.get_by_role("searchbox")
    search.fill("Geometry")
    expect(listed(page)).to_have_text([WIDESPREAD.id])
    search.fill("case/far-437")
    expect(page.locator(".hits:visible")).to_have_text(["case/far-437 via cell_at, cell_at__scalar"])
    search.fill("case/far-599")
    expect(listed(page)).to_have_count(0)
    expect(page.locator("#no-match")).to_be_visible()
    expect(page.locator("#unsearched")).to_be_visible()
    search.fill("")
    page.get_by_label("errors").uncheck()
    expect(page.locator("output")).to_have_text("1 of 4 shown")
    expect(page.locator("#no-match")).to_be_hidden()


def test_after_back_the_list_agrees_with_the_filter(page, url):
    page.goto(url["run"])
    page.get_by_role("searchbox").fill("zebra")
    page.get_by_label("warnings").uncheck()
    page.goto(url["passing"])
    back(page)
    expect(page.get_by_role("searchbox")).to_have_value("zebra")
    expect(page.get_by_label("warnings")).not_to_be_checked()
    expect(listed(page)).to_have_text([BROKEN.id])


def test_the_keyboard_alone_copies_the_repeat_command(page, url):
    page.goto(url["run"])
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(finding(page, WIDESPREAD).locator("summary").first).to_be_focused()
    for stop in (".permalink", ".command", ".copy"):
        page.keyboard.press("Tab")
        expect(finding(page, WIDESPREAD).locator(stop).first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_text("Copied")
    page.get_by_role("searchbox").press("ControlOrMeta+v")
    expect(page.get_by_role("searchbox")).to_have_value("conformance run --only 'case/far-000'")


def test_a_cell_of_the_matrix_opens_its_own_findings(page, url):
    page.goto(url["matrix"])
    page.get_by_role("link", name="600 failed of 900").press("Enter")
    expect(page.locator(".finding:visible .about > code")).to_have_text([WIDESPREAD.id])
    expect(page.locator(".sample:visible")).to_contain_text("case/far-000")
    expect(page.locator(".part:visible").get_by_text("point_at")).to_be_in_viewport()
    page.get_by_role("region", name="Datasets").get_by_role("link", name="fail").click()
    expect(finding(page, examples.STT)).to_be_in_viewport()


def test_a_shared_difference_is_one_fault_that_leads_to_its_findings(tab, url):
    tab.goto(url["run"])
    expect(tab.locator(".worst li")).to_have_count(2)
    tab.locator(".worst a").last.click()
    expect(tab.locator("#shared .sample")).to_contain_text(re.compile("overflow in shift.*kept/zebra", re.S))
    tab.locator("#shared").get_by_role("link", name=examples.RARE.id).click()
    expect(finding(tab, examples.RARE).locator(".permalink")).to_be_in_viewport()


def test_links_stay_inside_a_notebook_frame(tab, tmp_path):
    (tmp_path / "notebook.html").write_text(Report(examples.uneven())._repr_html_(), encoding="utf-8")
    tab.goto((tmp_path / "notebook.html").as_uri())
    frame = tab.frame_locator("iframe")
    frame.locator(".cards li", has_text="geometry").click()
    expect(listed(frame)).to_have_text([WIDESPREAD.id])


def test_a_page_reads_without_its_script(page, url):
    page.goto(url["unscripted"])
    expect(page.get_by_role("searchbox")).to_be_hidden()
    page.locator(".cards li", has_text="geometry").click()
    expect(page.locator(".profile:visible a")).to_have_text([WIDESPREAD.id])
    page.locator(".profile:visible a").click()
    expect(finding(page, WIDESPREAD).locator(".remedy")).to_be_in_viewport()
    expect(page.locator(".copy:visible")).to_have_count(0)


@pytest.mark.parametrize("name", [*PAGES, *INSPECTED])
def test_a_page_fits_a_phone_and_its_links_lead_somewhere(tab, url, name):
    tab.set_viewport_size(SIZES["phone"])
    tab.goto(url[name])
    tab.evaluate(UNFOLD)
    assert tab.evaluate("getComputedStyle(document.body).margin") == "0px"
    assert tab.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    ids = tab.eval_on_selector_all("[id]", "all => all.map((each) => '#' + each.id)")
    assert len(ids) == len(set(ids))
    assert set(tab.eval_on_selector_all("a", "all => all.map((each) => each.getAttribute('href'))")) <= set(
        ids
    )


@pytest.mark.parametrize("name", [*PAGES, *INSPECTED])
def test_axe_finds_nothing_serious_in_light_or_dark(tab, url, axe, name):
    tab.goto(url[name])
    # One section of the coverage is like the next, and hundreds of lines are slow to check.
    tab.eval_on_selector_all("#coverage details ~ details", "all => all.forEach((each) => each.remove())")
    tab.evaluate(UNFOLD)
    tab.evaluate(axe)
    backgrounds = set()
    for scheme in ("dark", "light"):
        tab.emulate_media(color_scheme=scheme)
        backgrounds.add(tab.evaluate("getComputedStyle(document.body).backgroundColor"))
        found = tab.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(scheme, each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert len(backgrounds) == 2


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("known", {"land", "dots error", "tolerance", "mark"}),
        ("dataset", {"land", "boxes covered", "boxes error", "mark"}),
    ],
)
def test_the_pictures_are_drawn(tab, url, name, drawn):
    tab.goto(url[name])
    tab.evaluate(UNFOLD)
    marks = tab.locator("figure .land, .dots, .boxes, .tolerance, mark")
    seen = marks.evaluate_all(
        """all => all.filter((each) => each.getBoundingClientRect().width)
            .map((each) => each.getAttribute("class") ?? each.localName)"""
    )
    assert set(seen) == drawn


class OnePage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.add(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.page.encode())

    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize("several", [False, True])
def test_hostile_text_stays_text_and_fetches_nothing(tab, several):
    with ThreadingHTTPServer(("127.0.0.1", 0), OnePage) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        text = examples.hostile_text(address)
        report = examples.hostile(text)
        # The policy is a second guard, which would hide a hole in the first.
        server.page, removed = re.subn(
            r'<meta http-equiv="Content-Security-Policy"[^>]*>',
            "",
            rendered([report, report | {"kind": "validate"}] if several else report, ".html"),
        )
        server.requested = set()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            tab.set_viewport_size(SIZES["phone"])
            tab.goto(address)
            tab.evaluate(UNFOLD)
            assert tab.evaluate("['owned' in window, document.scripts.length]") == [False, 1]
            assert printable(text) in tab.inner_text("body")
            assert tab.evaluate("document.documentElement.scrollWidth") <= SIZES["phone"]["width"]
        finally:
            server.shutdown()
    assert (removed, server.requested - {"/favicon.ico"}) == (1, {"/"})
