"""The report as a reader meets it: one file, alone in a folder, on a phone and on a desktop."""

import re
import shutil
from dataclasses import replace

import pytest
from browsing import SCREENS, chromium, new_page, overflows
from playwright.sync_api import expect
from published import ADDRESS, CLAIMS, FORMULA, SALE, TITLE

from ladderlab import analyse
from ladderlab.report.contents import all_listings
from ladderlab.report.report import report_page
from ladderlab.report.results import Results
from ladderlab.studies.claims.spec import Named, read_claims
from ladderlab.studies.claims.verdicts import reproduction_table
from ladderlab.workflow.tables import write_table

pytestmark = pytest.mark.system

BLURRED_THOUGH_WHOLE = """table => [...table.querySelectorAll(".cut")].filter((cell) => {
  const words = new Range();
  words.selectNodeContents(cell);
  const [box, name, frame] = [words, cell.parentElement.cells[0], table.querySelector(".scrolls")]
    .map((part) => part.getBoundingClientRect());
  return box.left >= name.right && box.right <= frame.right;
}).map((cell) => cell.textContent)"""


@pytest.fixture(scope="module")
def address(results, tmp_path_factory):
    # The claims are added here, because a run that has any also checks the PyRat course's.
    root = shutil.copytree(results, tmp_path_factory.mktemp("run") / "results")
    (root / "box.yaml").write_text(CLAIMS)
    named = Named(board=lambda name: replace(SALE, title="The sale"), model=None)
    claims = reproduction_table(read_claims(root / "box.yaml", named))
    write_table(root / "claims.parquet", claims)
    run = Results(root, sorted(root.rglob("*.*")))
    sent = tmp_path_factory.mktemp("sent") / "report.html"
    sent.write_text(report_page(run, all_listings(run)), "utf-8")
    sent.with_name("elsewhere.html").write_text("<title>Elsewhere</title>")
    return sent.as_uri()


@pytest.fixture(scope="module", params=SCREENS)
def tab(request):
    with chromium() as browser, new_page(browser, request.param) as page:
        yield page


@pytest.fixture
def page(tab, address):
    tab.goto("about:blank")
    tab.goto(address)
    tab.evaluate("document.querySelectorAll('section > details').forEach((s) => (s.open = true))")
    yield tab
    assert tab.errors == []


def type_pair(page, start, end):
    for box, square in zip(
        page.locator("#sweep-sale .sweep input").all(), (start, end), strict=True
    ):
        box.fill(str(square))
    return page.locator("#sweep-sale output")


def added(start, end):
    return f"{start} → {end}: mean {analyse(SALE.with_jumps(SALE.jumps | {start: end})).mean:.3f}"


def test_the_first_screen_says_what_the_page_is(page):
    expect(page.get_by_text("This page tells how long a game")).to_be_in_viewport(ratio=1)
    expect(page.locator("#boards-sale h3")).to_have_text(TITLE)
    expect(page.locator("#boards-sale .rules")).to_contain_text("exact number")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert not overflows(page)
    assert not re.search("start 0|finish stay|die 1–6", page.inner_text("main"))


def test_a_phone_shows_the_findings_and_then_only_the_sections_asked_for(tab, address):
    tab.goto("about:blank")
    tab.goto(address)
    opened = tab.locator("section:has(> details[open])")
    if tab.screen == "phone":
        expect(opened).to_have_id("findings")
        tab.locator(".findings a[href='#players']").first.tap()
        expect(tab.locator("#table-races")).to_be_in_viewport()
        tab.locator("#words summary").tap(position={"x": 5, "y": 20})
        expect(opened).to_have_count(3)
    else:
        expect(opened).to_have_count(tab.locator("section").count())


def test_the_sweep_gives_its_reasons(page):
    for start, end, reason in [
        (10, 5, "The snake 10 → 4 already starts on 10"),
        (7, 9, "The ladder 2 → 7 ends on 7"),
        (5, 10, "The snake 10 → 4 starts on 10"),
        (105, 3, "Square 105 is off the board, which runs from 1 to 12"),
        (5, 5, "It would end where it starts"),
        (5.5, 9, "whole number"),
        ("", 9, "Type the two squares"),
    ]:
        expect(type_pair(page, start, end)).to_contain_text(reason)


def test_a_typed_pair_stays_until_a_click(page):
    answer, picture = type_pair(page, 3, 8), page.locator("#sweep-sale .map")
    side = picture.bounding_box()["width"] / 12
    five_to_nine = {"x": 4.5 * side, "y": 3.5 * side}
    picture.hover(position=five_to_nine)
    expect(page.locator("#sweep-sale .pointed")).to_contain_text(added(5, 9))
    page.mouse.wheel(0, 40)
    expect(answer).to_contain_text(added(3, 8))
    (picture.tap if page.screen == "phone" else picture.click)(position=five_to_nine)
    expect(answer).to_contain_text(added(5, 9))


def test_after_back_the_answers_are_those_of_the_inputs(page, address):
    answer = type_pair(page, 3, 8)
    page.locator("#boards-sale .cloud input").fill("1")
    page.goto(address.replace("report.html", "elsewhere.html"))
    page.go_back()
    expect(page.locator("#sweep-sale .sweep input").first).to_have_value("3")
    expect(answer).to_contain_text(added(3, 8))
    expect(page.locator("#boards-sale .cloud output")).to_contain_text("After turn 1,")
    squares = page.locator("#boards-sale .squares polygon").all()
    fills = [square.get_attribute("fill") for square in squares]
    assert [n for n, fill in enumerate(fills, 1) if fill != "white"] == [1, 3, 4, 5, 6, 7]


def test_the_race_plays_to_a_win(page, address):
    page.goto(f"{address}#players-sale")
    answer = page.locator("#players-sale output")
    expect(answer).to_contain_text("Round 1: player 1")
    page.locator("#players-sale").get_by_role("button", name="Play", exact=True).click()
    expect(answer).not_to_contain_text("Round 1: player 1")
    page.locator("#players-sale .replay input").press("End")
    expect(answer).to_contain_text("and wins")


def test_claims_that_differ_come_first_with_evidence_and_an_address(page):
    first = page.locator(".claim").first
    expect(first).to_be_visible()
    expect(first.locator(".verdict")).to_have_text("differs")
    expect(first.locator(".game")).to_have_text("The sale.")
    expect(first.locator(".evidence")).to_contain_text("1, not 3")
    expect(first.get_by_role("link", name="The box")).to_have_attribute("href", ADDRESS)
    assert page.locator("a[href^=javascript]").count() == 0


def test_the_board_to_print_is_inside_the_page(page, results):
    links = page.locator("#boards-sale .printable a")
    with page.expect_download() as saved:
        links.last.click()
    assert saved.value.path().read_bytes() == (results / "print/sale/a4.pdf").read_bytes()
    if page.evaluate("navigator.pdfViewerEnabled"):
        with page.expect_popup() as opened:
            links.first.click()
        opened.value.wait_for_function("document.contentType == 'application/pdf'")
        opened.value.close()


def test_the_menu_is_within_reach_at_the_foot_of_the_page(page):
    page.locator("footer").scroll_into_view_if_needed()
    if page.screen == "phone":
        expect(page.get_by_role("button", name="Contents")).to_be_in_viewport()
        page.get_by_role("button", name="Contents").tap()
    page.locator("nav").get_by_role("link", name="Several players").click()
    expect(page.locator("#players h2")).to_be_in_viewport()


def test_every_link_leads_somewhere_and_opens_its_fold(page, address):
    targets = page.eval_on_selector_all(
        "a[href^='#']", "links => links.map((a) => a.hash.slice(1))"
    )
    ids = page.eval_on_selector_all("[id]", "parts => parts.map((part) => part.id)")
    assert set(targets) <= set(ids) and len(set(ids)) == len(ids)
    page.goto("about:blank")
    page.goto(f"{address}#boards-stuck")
    expect(page.locator("#boards-stuck .lead")).to_be_in_viewport()


def test_a_table_fits_or_plainly_scrolls_with_its_row_names(page):
    table = page.locator("#table-races")
    table.scroll_into_view_if_needed()
    if page.screen == "desktop":
        expect(table.locator("tbody tr").first.locator("td").last).to_be_in_viewport(ratio=1)
        expect(table.locator(".cue")).to_be_hidden()
        return
    expect(table.locator(".cue")).to_be_hidden()
    expect(table.locator("thead th:visible")).to_have_count(4)
    table.get_by_label("columns").tap()
    expect(table.locator(".cue")).to_be_visible()
    last = table.locator("tbody tr").first.locator("td").last
    table.locator(".scrolls").evaluate("frame => (frame.scrollLeft = frame.scrollWidth)")
    expect(last).not_to_have_class(re.compile("cut"))
    assert table.evaluate(BLURRED_THOUGH_WHOLE) == []
    table.locator(".scrolls").evaluate("frame => (frame.scrollLeft -= 25)")
    expect(last).to_have_class(re.compile("cut"))
    expect(table.locator("tbody th").first).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("table", "section"), [("races", "players"), ("simulations", "boards")])
def test_a_boards_name_leads_to_it_in_the_same_section_and_back(page, table, section):
    row = page.locator(f"#table-{table} tbody tr").last
    row.get_by_role("link").click()
    expect(page.locator(f"#{section}-stuck h3")).to_be_in_viewport()
    page.go_back()
    expect(row).to_be_in_viewport()


def test_headings_stay_over_a_tall_table(page):
    table = page.locator("#table-races")
    table.locator("tbody").evaluate("(body) => (body.innerHTML = body.innerHTML.repeat(30))")
    table.locator("tbody tr").last.scroll_into_view_if_needed()
    table.locator(".scrolls").scroll_into_view_if_needed()
    expect(table.locator("tbody tr").last).to_be_in_viewport()
    expect(table.locator("thead th").nth(1)).to_be_in_viewport()


def test_a_table_sorts_by_value_with_gaps_last(page):
    table = page.locator("#table-boards")
    names = table.locator("tbody th")
    if page.screen == "phone":
        table.get_by_label("columns").tap()
    for heading, order in [
        ("Mean", [TITLE, FORMULA]),
        ("Mean", [FORMULA, TITLE]),  # an infinite mean is the largest
        ("Median", [TITLE, FORMULA]),
        ("Median", [TITLE, FORMULA]),  # it has no median
    ]:
        table.get_by_role("button", name=heading).press("Enter")
        expect(names).to_have_text(order)


def test_a_figure_enlarges_and_has_its_words(page):
    small = page.locator("#boards-sale img[alt^='Chance of having finished']")
    assert TITLE in small.get_attribute("alt") and "Turns played" in small.get_attribute("alt")
    assert all(len(img.get_attribute("alt")) > 40 for img in page.locator("main img").all())
    small.click()
    large = page.locator("dialog img")
    assert large.bounding_box()["width"] > 1.5 * small.bounding_box()["width"]
    page.keyboard.press("Escape")
    expect(large).to_be_hidden()
