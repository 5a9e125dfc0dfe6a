"""The HTML report and the HTML comparison, in a real browser."""

import random
from pathlib import Path

import pytest

from support import etm
from support.browser import Browser
from support.commands import PROGRAMS, run, sonde
from support.perfdata import CONTEXT_USER, THROTTLE, Event, Recording
from support.staged import MS, Staged
from support.views import FRAME_POINTERS

ROW_PIXELS = 19
PAGE = Path("page.html")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.problems() == []


@pytest.fixture
def binary(program):
    return program("callers.c", *FRAME_POINTERS)


@pytest.fixture
def page(browser, binary):
    """300 ms under heavy(), then 100 ms under light(), then 100 ms in a second thread."""
    recording = Staged(binary).run("main heavy work", 300)
    recording.lost(7)
    recording.throttle(THROTTLE, recording.now)
    recording.run("main light work", 100).comm(1, "other", tid=2)
    recording.run("main second", 100, tid=2).write()
    sonde("report", "--html", PAGE, "--no-inline")
    browser.open(PAGE)
    return browser


def totals(browser):
    return {row[3]: row[2] for row in browser.rows("#functions")}


def test_the_page_shows_functions_neighbours_source_and_trust(page):
    assert page.rows("#functions")[0] == ["80.0%", "400 ms", "80.0%", "work", "callers"]
    assert page.rows("#details")[:2] == [["60.0%", "heavy"], ["20.0%", "light"]]
    [line] = [text for share, text in page.rows("#details") if share == "80.0%"]
    number, *words = line.split()
    assert (PROGRAMS / "callers.c").read_text().splitlines()[int(number) - 1].split() == words
    assert "7 samples" in page.text("#trust") and "500 in" in page.text("#trust")
    assert page.text("#mark-key") == "lost samplesthrottled"
    page.click("#sort-total")
    assert page.rows("#functions")[0][3] == "main"
    page.click("#sort-function")
    assert list(totals(page)) == ["heavy", "light", "main", "second", "work"]


def test_a_click_zooms_and_the_graph_inverts(page):
    page.click("#flame", 0.7, 3.5 * ROW_PIXELS)
    assert page.text("#frame strong") == "light" and "100 ms, 20.0%" in page.text("#frame")
    page.mouse("mouseMoved", "#flame", 0.1, 4.5 * ROW_PIXELS)
    assert page.text("#frame strong") == "work" and "100 ms" in page.text("#frame")
    page.click("#reset-zoom")
    page.mouse("mouseMoved", "#flame", 0.1, 4.5 * ROW_PIXELS)
    assert "300 ms" in page.text("#frame")
    page.click("#invert")
    page.mouse("mouseMoved", "#flame", 0.1, 1.5 * ROW_PIXELS)
    assert page.text("#frame strong") == "work" and "400 ms" in page.text("#frame")


def test_search_finds_the_share_of_matches(page):
    page.press("/", *"LIGH")
    assert page.text("#matches") == "20.0% matches" and list(totals(page)) == ["light"]


def test_a_time_range_and_a_thread_filter_the_rest(page):
    page.drag("#timeline", 0.62, 0.78)
    assert totals(page) == {"work": "100.0%", "light": "100.0%", "main": "100.0%"}
    page.click("#clear-selection")
    assert totals(page)["heavy"] == "60.0%"
    page.click("#threads button:nth-child(2)")
    assert set(totals(page)) == {"main", "second"}


def test_the_keyboard_reaches_the_timeline_and_the_graph(page):
    def tab_to(wanted):
        for _ in range(20):
            page.press("Tab")
            if page.evaluate("document.activeElement.id") == wanted:
                return
        pytest.fail(f"Tab does not reach {wanted}")

    tab_to("timeline")
    page.press("ArrowRight")
    assert totals(page)["heavy"] == "100.0%"
    page.press("Escape")
    tab_to("flame")
    page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter")
    assert page.text("#details-title") == "light"


def test_the_page_follows_the_colour_scheme(page):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert brightness() > 200
    page.open(PAGE, "dark")
    assert brightness() < 50
    page.click("#theme")
    assert brightness() > 200


def test_names_stay_text(browser, binary, tmp_path):
    name = "</script><img/src=x/onerror=alert(1)><!--"
    run("objcopy", f"--redefine-sym=work={name}", binary, "hostile")
    Staged(tmp_path / "hostile", comm="\033[2J<b>").run(f"main {name}", 50).write("<i>.data")
    sonde("report", "-i", "<i>.data", "--html", PAGE)
    browser.open(PAGE)
    assert name in totals(browser) and browser.text("#threads") == r"\x1b[2J<b> 1"
    assert browser.text("#title") == "<i>.data"
    assert browser.evaluate("document.querySelectorAll('img, b').length") == 0


def test_a_profile_too_varied_for_a_page_is_thinned_and_says_so(browser, binary):
    recording = Staged(binary)
    choose = random.Random(1).choices
    callers = [recording.addresses[name] for name in ("heavy", "light", "second", "_start")]
    leaf, main = recording.addresses["work"], recording.addresses["main"]
    for _ in range(9000):
        chain = [CONTEXT_USER, leaf, *choose(callers, k=125), main]
        recording.sample(ip=leaf, callchain=chain, period=MS, time=recording.now + MS)
    recording.write()
    sonde("report", "--html", PAGE, "--no-inline")
    browser.open(PAGE)
    assert "1 in 2 samples" in browser.text("#trust")
    assert browser.rows("#functions")[0][:4] == ["100.0%", "9.00 s", "100.0%", "work"]


def test_the_comparison_colours_only_what_changed(browser, binary):
    Staged(binary).run("main heavy work", 400).run("main light work", 200).write("before")
    Staged(binary).run("main heavy work", 410).run("main light work", 400).write("after")
    sonde("diff", "before", "after", "--html", PAGE)
    browser.open(PAGE)
    change, _, before, after, path = browser.rows("#findings")[0]
    assert (change, before, after, path) == ("+100%", "200 ms", "400 ms", "main › light › work")
    browser.mouse("mouseMoved", "#flame", 0.9, 2.5 * ROW_PIXELS)
    assert browser.text("#frame").endswith("200 ms → 400 ms, +100%")
    browser.mouse("mouseMoved", "#flame", 0.1, 2.5 * ROW_PIXELS)
    assert browser.text("#frame").endswith("within noise")


def test_a_trace_shows_exact_counts_and_marks_its_gaps(browser, program):
    traced = etm.Program(program)
    recording = etm.TraceRecording(traced)
    recording.trace(etm.Trace(traced).start().go("E E leaf"), flags=etm.TRUNCATED)
    recording.trace(etm.Trace(traced).start("handler").go("E")).write()
    sonde("report", "--html", PAGE)
    browser.open(PAGE)
    assert "7 instructions, exactly" in browser.text("#trust")
    assert "trace gap" in browser.text("#mark-key")
    marked = browser.evaluate("""(() => {
        const canvas = document.getElementById('timeline');
        const {data} = canvas.getContext('2d').getImageData(0, 33, canvas.width, 1);
        return data.findIndex((red, at) => at % 4 == 0 && red == 0x9a) / data.length; })()""")
    assert marked == pytest.approx(5 / 7, abs=0.01)
    browser.drag("#timeline", 0.5, 0.9)
    assert browser.text("#selection") == "instructions of each thread"


def test_a_block_comes_before_the_wait_for_a_cpu_that_is_stored_with_it(browser):
    """The thread is blocked for the first half of the recording, and runnable for the second."""
    waits = (Event(name, config=9) for name in ("offcpu-time", "runnable-time"))
    recording = Recording(Event(), *waits)
    recording.sample(time=MS, period=MS)
    for event in 1, 2:
        recording.sample(time=1001 * MS, period=500 * MS, event=event)
    sonde("report", "-i", recording.write(), "--html", PAGE)
    browser.open(PAGE)
    for start, end, state in (0.1, 0.4, "[blocked]"), (0.6, 0.9, "[runnable]"):
        browser.drag("#timeline", start, end)
        assert totals(browser)[state] == "100.0%"
        browser.click("#clear-selection")
