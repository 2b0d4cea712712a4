"""The site in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.builds import Builds
from tests.courses import BIG
from tests.programs import CHROMIUM, needs_chromium
from tests.runner.sites import DISCOUNT, MARKUP, NOTES, ON_THE_BOUNDARY, serving

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = needs_chromium
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


@pytest.fixture(scope="module")
def own_site(built_canaries, tmp_path_factory):
    course = Builds(shutil.copytree(built_canaries.root, tmp_path_factory.mktemp("browser") / "course"))
    with serving(course, "--class") as site:
        yield site


@pytest.fixture
def page(browser, own_site):
    """Ann's. It must raise no error, open no dialog, and ask nothing of another site."""
    faults = []
    with browser.new_context(base_url=own_site.url, color_scheme="light") as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda one: one.url.startswith((own_site.url, "data:")) or faults.append(one.url))
        page.goto(own_site.path_of("ann"))
        page.get_by_role("button", name=f"Continue as Ann {MARKUP}").click()
        page.wait_for_url("**/packs/shop")
        yield page
    assert faults == []


def write(page, sql):
    page.locator("#editor textarea").focus()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(sql)


@pytest.mark.parametrize(
    ("task", "wrong", "mark", "right"),
    [
        ("big", BIG.replace("100", "200"), "missing", BIG),
        ("discount", DISCOUNT.replace("100", "1"), "extra", DISCOUNT),
        ("notes", NOTES.replace("NOT NULL", ""), "changed", NOTES),
    ],
)
def test_a_task_is_solved_wrongly_and_then_rightly(page, own_site, task, wrong, mark, right):
    page.locator(f'a[href$="/{task}"]').click()
    verdict, standing = page.locator(".verdict h2"), page.locator(f'[data-task="{task}"]')
    write(page, wrong)
    page.keyboard.press("Control+Enter")
    expect(page.locator(f"#outcome tr.{mark}").first).to_be_visible()
    expect(verdict).to_have_text("Not right yet")
    page.get_by_role("button", name="Submit").click()
    expect(standing).to_have_accessible_name("Not right yet")
    write(page, right)
    page.keyboard.press("Control+Enter")
    expect(verdict).to_have_text("The public checks pass")
    page.keyboard.press("Control+Shift+Enter")
    expect(verdict).to_have_text("Solved")
    page.reload()
    expect(standing).to_have_accessible_name("Solved")
    stored = sorted(own_site.course.root.glob(f"homework/shop/ann/*/{task}.sql"))
    assert [path.read_text() for path in stored] == [wrong, right]


def test_the_editor_highlights_keeps_a_draft_and_underlines_an_error(page):
    page.goto("/packs/shop/counts")
    write(page, "SELECT nme FROM customers")
    page.reload()
    expect(page.locator("#editor .ace_keyword").first).to_have_text("SELECT")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict mark")).to_have_text("nme")
    expect(page.locator("#editor .fault")).to_be_visible()


def test_the_keyboard_leaves_the_editor_and_opens_the_exact_statement(page):
    page.goto("/packs/shop/big")
    expect(page.locator(".lead")).to_have_text(f"Find the big orders. {MARKUP}")
    exact = page.get_by_text("dearest first")
    expect(exact).to_be_hidden()
    page.get_by_text("Exact statement").press("Enter")
    expect(exact).to_be_visible()
    write(page, ON_THE_BOUNDARY)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#run")).to_be_focused()


def test_it_fits_a_phone_in_russian_and_in_the_dark(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/packs/shop/discount")
    expect(page.locator("#submit")).to_have_css("background-color", "rgb(18, 52, 86)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 26)")
    with page.expect_navigation():
        page.get_by_role("button", name="Русский").click()
    write(page, "DELETE FROM orders")
    page.get_by_role("button", name="Выполнить").click()
    expect(page.locator(".verdict h2")).to_have_text("Пока неверно")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
