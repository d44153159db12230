"""The page, as a reader uses it in Chromium."""

import io
import random
from contextlib import contextmanager
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PIL import Image

from exactbound.exact.linear import moved, norm_squared
from exactbound.gauge.statements import PROPOSITIONS
from exactbound.report import pictures
from tests.report.cases import CASES, NAMES, explained, html, program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page from a file. Leaving it checks that it made no request and no error."""

    @contextmanager
    def opened(source, width=1280, **options):
        path = tmp_path / "page.html"
        path.write_text(source, encoding="utf-8")
        page, faults = browser.new_page(viewport={"width": width, "height": 700}, **options), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))
        page.goto(path.as_uri())
        yield page
        page.close()
        assert not faults

    return opened


def test_a_request_or_an_error_would_be_noticed(visit):
    for source in ("<img src=missing.png>", "<script>missing()</script>"):
        with pytest.raises(AssertionError), visit(source):
            pass


OVERFLOWING = """[...document.querySelectorAll("math, td")]
    .filter((each) => each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.textContent)"""


@pytest.mark.parametrize("name", CASES)
def test_every_page_fits_a_phone_and_shows_a_cut_and_a_step(visit, name):
    with visit(html(name), width=360) as page:
        page.evaluate("document.querySelectorAll('[type=checkbox]').forEach((box) => box.click())")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate(OVERFLOWING) == []
        assert "\\" not in "".join(page.locator("math").all_text_contents())
        assert readout(page)[1].startswith("rises")
        assert readout(page)[3] == "holds"
        assert "cut away" in page.text_content("#close")
        assert "NaN" not in page.inner_html("#plane-stage")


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


def agrees(text, value):
    """Whether a numeral is the value, or its first figures."""
    shown = Fraction(text.replace("−", "-").replace("…", ""))
    if "…" not in text:
        return shown == value
    return shown * value > 0 and 0 < abs(value) - abs(shown) < abs(shown) / 10**5


PICK = """(share) => {
    const buttons = [...document.querySelectorAll("#choices button")];
    const picked = buttons[Math.floor(share * buttons.length)];
    picked.click();
    const read = (id) => document.getElementById(id).textContent.split(" → ").at(-1);
    const values = ["point", "norm", "gauge", "norm-change", "gauge-change"].map(read);
    return [buttons.map((button) => button.textContent), picked.textContent, ...values];
}"""


@pytest.mark.parametrize("cuts", ["deep", "thin"])
def test_picking_rows_goes_on_and_every_value_is_that_of_the_package(visit, cuts):
    view, rng = pictures.plane_view(explained("decimals").lesson, cuts == "deep"), random.Random(1)
    sides = {f"row {side.row + 1}": side for side in view.sides}
    x = moved(view.start, view.size, view.side.a)
    with visit(html("decimals")) as page:
        page.select_option("#cuts", cuts)
        for _ in range(50):
            offered, picked, point, *sizes, norm_change, gauge_change = page.evaluate(
                PICK, rng.random()
            )
            assert offered == [name for name, side in sides.items() if side.slack(x) <= 0]
            before, x = x, moved(x, view.size, sides[picked].a)
            assert all(map(agrees, point.strip("()").split(", "), x))
            measures = (norm_squared, lambda y: view.body.gauge(y).squared)
            for text, change, measure in zip(sizes, (norm_change, gauge_change), measures):
                assert agrees(text, measure(x))
                sign = (measure(x) > measure(before)) - (measure(x) < measure(before))
                assert change.startswith(["holds", "rises", "falls"][sign])


def test_the_focus_survives_a_keyboard_pick(visit):
    with visit(html("plane")) as page:
        page.focus("#choices button")
        for _ in range(5):
            before = page.inner_text("#point")
            page.keyboard.press("Enter")
            assert page.inner_text("#point") != before


def pixels(page):
    return Image.open(io.BytesIO(page.locator("#solid").screenshot())).convert("RGB")


def diamonds(page):
    return sum(count for count, (r, g, _) in pixels(page).getcolors(10**6) if r > 90 and r > 3 * g)


@pytest.mark.parametrize(
    ("name", "cuts"), [("xor", "deep"), ("close planes", "deep"), ("xor", "thin")]
)
def test_the_diamonds_appear_and_are_cut_away(visit, name, cuts):
    with visit(html(name)) as page:
        page.select_option("#radii-shown", cuts)
        areas = []
        for level in "012":
            page.check(f"[name=level][value='{level}']")
            areas.append(diamonds(page))
        assert areas[0] == areas[2] == 0
        assert areas[1] > 1000


def test_the_body_turns_and_resets(visit):
    with visit(html("xor")) as page:
        page.click("#reset")
        first = pixels(page)
        page.hover("#solid")
        page.mouse.down()
        page.mouse.move(450, 300, steps=2)
        page.mouse.up()
        assert pixels(page) != first
        page.click("#reset")
        assert pixels(page) == first


def test_moving_through_the_argument(visit):
    with visit(html("xor")) as page:
        shown = page.locator(".statement:visible")
        page.click("#graph a[href='#corollary-5-3']")
        assert "decided exactly" in shown.inner_text()
        shown.get_by_text("Lemma 5.1", exact=True).click()
        page.click("#later")
        assert shown.get_attribute("id") == "lemma-5-2"
        page.check("#all")
        assert shown.count() == page.locator("#graph a").count() == len(PROPOSITIONS)


def in_view(page, selector):
    return 0 <= page.locator(selector).bounding_box()["y"] < 300


def test_links_keep_history_and_the_menu_stays_in_reach(visit):
    with visit(html("xor")) as page:
        page.click("#graph a[href='#theorem-6-1']")
        page.click("#theorem-6-1 a[href='#erratum-theorem-6-1']")
        assert page.url.endswith("#erratum-theorem-6-1")
        assert in_view(page, "#erratum-theorem-6-1")
        assert in_view(page, "nav")
        page.go_back()
        assert 0 < page.locator("#theorem-6-1 .fault").bounding_box()["y"] < 700
        page.click("#later")
        page.reload()
        assert in_view(page, "#corollary-6-2")
        page.go_back()
        assert page.is_visible("#theorem-6-1")


def test_a_folded_table_opens_and_prints_whole(visit):
    with visit(html("four dimensions")) as page:
        lines = page.locator("#radii tr")
        assert lines.filter(visible=True).count() < lines.count()
        page.emulate_media(media="print")
        assert lines.filter(visible=True).count() == lines.count()
        assert page.locator(".save:visible").count() == 0
        page.emulate_media(media="screen")
        for box in page.locator("#radii input").all():
            box.check()
        assert lines.filter(visible=True).count() == lines.count()


def test_the_theme_follows_the_system_and_the_button(visit):
    def paper(page):
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    with visit(html("rank 1"), color_scheme="dark") as page:
        assert paper(page) == "rgb(20, 24, 31)"
        page.click("#theme")
        assert paper(page) == "rgb(255, 255, 255)"


def test_names_stay_text(visit):
    with visit(html("plane")) as page:
        cells = page.locator("#problem td:nth-child(2)").all_text_contents()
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
        assert "var(" not in saved["svg"].read_text(encoding="utf-8")
        assert len(Image.open(saved["png"]).getcolors(10**6)) > 10


def test_the_page_works_in_a_notebook_frame(visit):
    with visit(explained("rank 1")._repr_html_()) as page:
        frame = page.frame_locator("iframe")
        frame.locator("#graph a[href='#lemma-4-2']").click()
        assert frame.locator(".statement:visible").get_attribute("id") == "lemma-4-2"
