import re
import tomllib
from html import unescape
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

from tests.courses import COUNTS
from tests.programs import CHROMIUM, needs_chromium

ODD = "O'Hara #1 <i>&"


def text_of(term, name):
    return " ".join(unescape(re.sub("<[^>]+>", " ", term.read(f"out/site/{name}.html"))).split())


def test_publishing_only_reads_and_every_link_stays_in_the_report(term):
    term.write("roster.csv", term.read("roster.csv") + f"{ODD},,\n")
    term.doit()
    before = term.snapshot()
    term.packcore("publish")
    assert {name: data for name, data in term.snapshot().items() if not name.startswith("out/site/")} == before
    pages = list(term.root.glob("out/site/**/*.html"))
    assert len(pages) == 3 + 1 + 2 + 5
    for page in pages:
        for link in re.findall(r'(?:href|src)="(?!data:)([^"]*)"', page.read_text(encoding="utf-8")):
            name, _, anchor = unescape(link).partition("#")
            assert f'id="{anchor}"' in (target := (page.parent / unquote(name)).read_text("utf-8")) or not anchor
            assert "://" not in target


def test_answers_that_behave_alike_are_one_mistake_with_a_counterexample(term):
    term.write("homework/shop/cy/counts.sql", COUNTS.replace("LEFT ", ""))
    term.write("homework/shop/dee/counts.sql", COUNTS.replace("LEFT ", "INNER ").replace("o.id)", "*)"))
    term.doit()
    term.packcore("publish")
    page = text_of(term, "packs/shop/counts")
    assert re.search(r"2 students: inner join .* INSERT INTO .* Who cy , dee 1 student.* Who bob", page)
    assert "totl" in text_of(term, "packs/shop/big")


def test_what_awaits_a_decision(term):
    term.packcore("release")
    term.packcore("publish")
    assert "Nothing awaits your decision" in text_of(term, "index")
    term.write("homework/shop/ann/photo.png", "")
    term.mark_by_hand()
    term.packcore("publish")
    assert "Answers with no score : 2" in text_of(term, "index")
    assert "Unscored 2" in text_of(term, "index")
    pending = text_of(term, "pending")
    assert "photo.png" in pending
    assert "3/3 → unscored" in pending

    entry = unescape(re.findall(r"\[\[overrides]][^<]*", term.read("out/site/students/ann.html"))[-1])
    with pytest.raises(tomllib.TOMLDecodeError):
        tomllib.loads(entry)
    term.settings(term.read("course.toml") + entry.replace("score = ", "score = 2").replace('""', '"Read it"'))
    assert (term.score("ann", "counts"), term.message("ann", "counts")) == (2, "Override: Read it")


def test_a_student_who_has_left_has_no_page(term):
    term.packcore("publish")
    term.write("roster.csv", term.read("roster.csv").replace("dee,Dee Park,dee@example.org\n", ""))
    term.doit()
    term.packcore("publish")
    assert sorted(path.stem for path in term.root.glob("out/site/students/*")) == ["ann", "bob", "cy"]


@needs_chromium
def test_the_heat_map_sorts_filters_and_leads_to_an_answer(term):
    term.override("cy", "big", 0.5)
    term.packcore("publish")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto((term.root / "out/site/packs/shop.html").as_uri())
        names = page.locator("tbody tr:visible td:first-child a")
        page.get_by_role("button", name="Total").click()
        assert names.all_inner_texts() == ["bob", "dee", "cy", "ann"]
        page.get_by_role("searchbox").fill("young")
        assert names.all_inner_texts() == ["cy"]
        page.get_by_role("link", name="0.5").click()
        assert "totl" in page.locator(":target").inner_text()
        assert faults == []
