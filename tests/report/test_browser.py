"""The page, as a reader uses it in Chromium."""

import io
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest
from PIL import Image

from exactbound.gauge.statements import PROPOSITIONS
from tests.report.cases import CASES, NAMES, explained, html, program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page from a file. Leaving it checks that it made no request and no error."""

    @contextmanager
    def opened(source, width=1280):
        path = tmp_path / "page.html"
        path.write_text(source, encoding="utf-8")
        page, faults = browser.new_page(viewport={"width": width, "height": 700}), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda r: r.url == path.as_uri() or faults.append(r.url))
        page.goto(path.as_uri())
        yield page
        page.close()
        assert not faults

    return opened


def test_a_request_or_an_error_would_be_noticed(visit):
    for source in ("<img src=missing.png>", "<script>missing()</script>"):
        with pytest.raises(AssertionError), visit(source):
            pass


@pytest.mark.parametrize("name", CASES)
def test_every_page_opens_with_a_picture_and_fits_a_phone(visit, name):
    with visit(html(name), width=360) as page:
        assert page.locator("figure").first.bounding_box()["y"] < 400
        page.check("#all")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert "\\" not in "".join(page.locator("math").all_text_contents())


def readout(page):
    return [page.inner_text(f"#{key}") for key in ("norm", "norm-change", "gauge", "gauge-change")]


def test_stepping_in_the_plane(visit):
    with visit(html("plane")) as page:
        assert readout(page) == ["20 → 25", "rises", "25 → 25", "holds"]
        page.click("#step")
        assert page.inner_text("#point") == "(−5, 0) → (−3, 0)"
        page.click("#back")
        assert page.inner_text("#norm") == "20 → 25"
        page.click("#restart")
        assert page.is_disabled("#back")
        assert page.locator("#choices button").all_inner_texts() == NAMES[:2]
        page.locator("#choices button").first.click()
        assert readout(page) == ["20 → 8", "falls", "25 → 9", "falls"]
        page.select_option("#cuts", "thin")
        assert readout(page)[1::2] == ["rises", "holds"]
        assert page.inner_text("#norm") != "20 → 25"


def pixels(page):
    return Image.open(io.BytesIO(page.locator("#solid").screenshot())).convert("RGB")


def diamonds(page):
    return sum(count for count, (r, g, _) in pixels(page).getcolors(10**6) if r > 90 and r > 3 * g)


@pytest.mark.parametrize(("radii", "zoom"), [("exaggerated", "0"), ("true", "0.7")])
def test_the_diamonds_appear_and_are_cut_away(visit, radii, zoom):
    with visit(html("xor")) as page:
        page.select_option("#radii-shown", radii)
        assert page.inner_text("#scale-note").lower().startswith(radii)
        page.fill("#zoom", zoom)
        areas = []
        for level in "012":
            page.check(f"[name=level][value='{level}']")
            areas.append(diamonds(page))
        assert areas[0] == areas[2] == 0
        assert areas[1] > 1000


def test_the_body_turns_and_resets(visit):
    with visit(html("xor")) as page:
        first = pixels(page)
        page.hover("#solid")
        page.mouse.down()
        page.mouse.move(450, 300, steps=2)
        page.mouse.up()
        assert pixels(page) != first
        page.click("#restart")
        assert pixels(page) == first


def test_moving_through_the_argument(visit):
    with visit(html("xor")) as page:
        shown = page.locator(".statement:visible")
        page.click("#graph a[href='#corollary-5-3']")
        assert "proved for this instance" in shown.inner_text().lower()
        shown.get_by_text("Lemma 5.1", exact=True).click()
        page.click("#later")
        assert shown.get_attribute("id") == "lemma-5-2"
        page.check("#all")
        assert shown.count() == page.locator("#graph a").count() == len(PROPOSITIONS) - 1


def test_names_stay_text(visit):
    with visit(html("plane")) as page:
        cells = page.locator("#system td:nth-child(2)").all_text_contents()
        assert cells == [name.replace("\x07", r"\x07") for name in NAMES]
        assert page.evaluate("window.obeyed") is None


@pytest.mark.parametrize("figure", ["body", "bounds"])
def test_saving_a_figure(visit, figure):
    with visit(html("plane")) as page:
        saved = {}
        for form in ("svg", "png"):
            with page.expect_download() as download:
                page.click(f"[data-name={figure}] [data-save={form}]")
            saved[form] = download.value.path()
        assert ElementTree.parse(saved["svg"]).getroot().tag.endswith("}svg")
        assert len(Image.open(saved["png"]).getcolors(10**6)) > 10


def test_the_page_works_in_a_notebook_frame(visit):
    with visit(explained("rank 1")._repr_html_()) as page:
        frame = page.frame_locator("iframe")
        frame.locator("#graph a[href='#lemma-4-2']").click()
        assert frame.locator(".statement:visible").get_attribute("id") == "lemma-4-2"
