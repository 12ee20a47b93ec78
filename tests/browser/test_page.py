"""The report in a real browser: `pytest tests/browser`, with Playwright and Debian's chromium."""

import copy
import json
import os
import re

import pytest
from playwright.sync_api import expect, sync_playwright

import transartm as ta
from report_samples import MARKUP, collection, purchases, topic_of

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
TIMEOUT = 60_000
expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="module")
def data():
    return collection(purchases())


@pytest.fixture(scope="module")
def model(data):
    return ta.MasterModel(4).fit(data)


@pytest.fixture(scope="module")
def report(model, data, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "topics.html"
    return model.report(path, data, container_names={"pets-1": MARKUP})


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium")
        )


@pytest.fixture
def visit(browser):
    """Opens a file offline. The test then fails on any error, warning or request of the page."""
    problems, contexts = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda m: m.type in ("error", "warning") and problems.append(m.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


def go(page, view):
    page.evaluate(
        """(view) => new Promise((done) => {
            if (location.hash === `#${view}`) done();
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = view;
        })""",
        view,
    )


def view_of(model, product):
    return f"topic-0-{model.topic_names.index(topic_of(model, product))}"


def point_at(page, element):
    box = element.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)


def saved_by(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_the_controls_work(visit, report, model):
    page = visit(report)
    area, disc = page.locator("#map").bounding_box(), page.locator("#map .point").first
    width = disc.bounding_box()["width"]
    page.mouse.move(area["x"] + 20, area["y"] + 20)
    page.mouse.down()
    point_at(page, page.locator("#map"))
    page.mouse.up()
    assert page.locator("#map").evaluate("map => map.data[0].marker.size[0]") > 1.5 * width
    page.click("text=By similarity")
    # The topics are of one size, so their order is the page's own.
    listed = [re.search(r"topic_\d", text)[0] for text in page.locator(".card").all_text_contents()]
    point_at(page, disc)
    # Plotly follows the pointer with a delay, and a click goes to the disc that it saw last.
    expect(page.locator(".card.pointed")).to_contain_text(listed[0])
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#topic-facts")).to_contain_text(listed[0])
    page.click("#next")
    expect(page.locator("#topic-facts")).to_contain_text(listed[1])

    go(page, view_of(model, "diapers"))
    for relevance in (1, 0.5):
        page.locator("#topic .relevance input").fill(str(relevance))
        best = model.top_vertices(4, "product", relevance=relevance)
        shown = page.locator("#main-bars a").all_inner_texts()[:4]
        assert shown == best["name"][best["topic"] == topic_of(model, "diapers")].tolist()
    expect(page.locator("#other-bars a").first).to_have_text("baby shop")
    expect(page.locator("#topic-side .chip.main").first).to_have_text("diapers")

    page.locator("#query").press_sequentially("CREME")
    expect(page.locator("#results b")).to_have_text("Crème fraîche")
    page.fill("#query", "grill-2")
    expect(page.locator("#results b").first).to_have_text("grill-2")
    page.locator("#results .topic-link").first.click()
    expect(page.locator("#topic-title")).to_contain_text("charcoal")
    page.go_back()

    page.click("nav >> text=Trends")
    expect(page.locator("#trend-chips button").first).to_contain_text("charcoal")
    page.select_option("#add-trend", index=1)
    expect(page.locator("#trend-lines .scatterlayer .trace")).to_have_count(4)
    page.locator("#trend-chips button").first.click()
    expect(page.locator("#trend-lines .scatterlayer .trace")).to_have_count(3)

    page.click("nav >> text=Health")
    expect(page.locator("#curves .js-line").first).to_be_attached()
    page.click("#theme")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.click("nav >> text=Topics")
    page.click("text=By size")
    page.locator("#map .slice", has_text="diapers").click()
    expect(page.locator("#topic-title")).to_contain_text("diapers")


def test_names_reach_the_model_and_a_saved_copy_as_text(visit, report, model, tmp_path):
    page = visit(report)
    go(page, view_of(model, "diapers"))
    page.click("#rename")
    page.keyboard.type(topic_of(model, "kibble"))
    page.press("#new-name", "Enter")
    assert "Another topic" in page.locator("#new-name").evaluate("field => field.validationMessage")
    page.fill("#new-name", MARKUP)
    page.press("#new-name", "Enter")
    page.reload()
    expect(page.locator("#topic-title")).to_have_text(MARKUP)

    go(page, "names")
    page.fill(f"[placeholder={topic_of(model, 'чай')}]", "Чай")
    page.keyboard.press("Tab")
    expected = {topic_of(model, "diapers"): MARKUP, topic_of(model, "чай"): "Чай"}
    names = saved_by(page, "#save-names", tmp_path)
    assert json.loads(names.read_text("utf-8")) == expected
    by_code = copy.copy(model)
    exec(page.inner_text("#rename-code"), {"model": by_code})
    assert by_code.topic_names == copy.copy(model).rename_topics(names).topic_names
    assert topic_of(by_code, "diapers") == MARKUP

    saved = saved_by(page, "#save-page", tmp_path)
    for scripts in (True, False):
        titles = visit(saved, java_script_enabled=scripts).locator(".card h3").all_text_contents()
        assert {MARKUP, "Чай"} < set(titles)


def test_markup_stays_text_and_every_view_fits_a_phone(visit, data, tmp_path):
    hierarchy = ta.Hierarchy([2, 4]).fit(data)
    pets = hierarchy.levels[1].topic_names.index(topic_of(hierarchy.levels[1], MARKUP))
    bold = '<b>x</b> <a href="#x">y</a>'
    hierarchy.rename_topics([{"level0_0": bold}, {}])
    path = hierarchy.report(
        tmp_path / "t.html", data, title=MARKUP, container_names={"pets-1": bold}
    )
    page = visit(path, color_scheme="dark", **PHONE)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
        assert page.locator("img, svg a, a[href='#x']").count() == 0
        assert page.evaluate("window.injected") is None

    for view in ("topics", "tree", "trends", "health", "names", "topic-0-0", f"topic-1-{pets}"):
        go(page, view)
        check()
    expect(page.locator("#main-bars a").first).to_have_text(MARKUP)
    expect(page.locator("#tree-map text", has_text=bold)).to_have_count(1)
    expect(page.locator("#level")).to_have_value("1")
    page.fill("#query", "<")
    expect(page.locator("#results b")).to_have_text([MARKUP, bold])
    check()
    page.select_option("#level", "0")
    go(page, "topic-9-9")
    expect(page.locator(".card:visible")).to_have_count(2)
    page.locator("#map .point").first.tap(force=True)
    expect(page.locator("#topic-title")).to_be_visible()
