"""A report that can be played with: its controls, links and folds, in a browser and in the other formats."""

import csv
import re
import shutil
import xml.etree.ElementTree as ET
from io import StringIO
from itertools import product
from urllib.request import urlopen

import openpyxl
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import simcore
from simcore.book.chapters import compose
from simcore.reporting import links
from simcore.reporting.blocks import Chart, Lead, Playable, Table

HOSTILE = "</script><img src=x onerror=alert(1)> & \"$1\" '*'"
RANSACK = {"pool": [8, 14], "host.rating": [4, 7, 9], "rules.patrol_spots": ["counted", "ends"]}
STUDY = f"""
title = "Ours"
trials = 4000
tables = "folded"
labels = {{ rules.ransack_opposition = "What resists a ransack" }}

[[section]]
title = "First"
headline = true
finding = '''Wow![Try it](#raid?pool=8&host.rating=9) under [this ruling](#rules.ransack_opposition), \
[not this](https://example.com) or [this](#nowhere): {{raid:success pool=14 host.rating=7 rules.patrol_spots=ends}}.'''

[[section]]
name = "raid"
title = "Raid"
scenario = "ransack"
metrics = ["success", "actions"]
settings = {{ pool = "8,14", host.rating = "4,7,9", rules.patrol_spots = "counted,ends" }}
controls = {{ pool = 14, host.rating = 7, rules.patrol_spots = "counted" }}

[[section]]
title = "Words"
scenario = "tn-test"
rules = ["2057", "a&b #1.toml"]
metrics = "success"
settings = {{ pool = "1..3", tn = "4,6" }}
controls = ["rules", "tn"]
labels = {{ tn = '''{HOSTILE} ''', 6 = '''{HOSTILE} ''', success = '''{HOSTILE} ''' }}

[[section.claim]]
text = "More dice help."
test = "{{success pool=3}} > {{success pool=1}}"

[[section]]
title = "Doubts"
analysis = "sensitivity"
scenario = "ransack"
rulings = true
"""
COINS = '[[section]]\nscenario = "tn-test"\nmetrics = "success"\nsettings = { pool = "1..3", tn = "4,6" }\n'


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("controls") / "ours.toml"
    path.with_name("a&b #1.toml").write_text('base = "2057"')
    path.write_text(STUDY, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def report(study):
    return simcore.report(study, out=study.parent)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def phone(browser, report):
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    slips = []
    page.on("pageerror", lambda error: slips.append(error))
    page.on("dialog", lambda dialog: slips.append(dialog))
    page.goto(report.as_uri())
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert slips == []
    page.close()


@pytest.fixture
def build(tmp_path):
    def composed(text):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return compose([tmp_path / "study.toml"], {})

    return composed


def bars(panel):
    """Each bar's label, figure, interval and length."""
    return panel.locator(".bar").evaluate_all(
        "bars => bars.map(bar => [...['span', 'b', 'small'].map(tag => bar.querySelector(tag).textContent),"
        " Number(bar.style.getPropertyValue('--length'))])"
    )


def picked(section):
    return section.locator("select").evaluate_all("all => all.map(each => each.value)")


def first_of(document, kind):
    return next(block for _, _, part in document.outline() for block in part.blocks if isinstance(block, kind))


def test_every_choice_shows_the_odds_of_that_question_asked_alone(phone):
    section = phone.locator("#c1-2")
    for values in product(*RANSACK.values()):
        settings = dict(zip(RANSACK, values, strict=True))
        for name, value in settings.items():
            section.locator(f'select[name="{name}"]').select_option(value=str(value))
        alone = simcore.odds("ransack", settings, metrics=["success", "actions"], trials=4000)
        printed = next(block for block in alone.blocks() if isinstance(block, Table))
        shown = bars(section.locator(".answer"))
        assert [each[1:3] for each in shown] == [row[1:3] for row in printed.lines[1:]]
        assert shown[0][3] == pytest.approx(alone.table["estimate"][0], abs=1e-4)

        ratings = simcore.odds("ransack", settings | {"host.rating": [4, 7, 9]}, metrics="success", trials=4000)
        panel = section.locator('[data-control="host.rating"]')
        assert [each[3] for each in bars(panel)] == pytest.approx(list(ratings.table["estimate"]), abs=1e-4)
        assert panel.locator(".chosen span").all_inner_texts() == [str(settings["host.rating"])]


def test_a_choice_can_be_linked_to(phone, report):
    section = phone.locator("#c1-2")
    phone.locator("header").get_by_text("Try it").click()
    phone.wait_for_function("document.querySelector('[name=pool]').value == 8")
    assert picked(section) == ["8", "9", "counted"]
    assert abs(section.bounding_box()["y"]) < 2

    section.locator('[data-control="rules.patrol_spots"] span').last.click()
    address, shown = phone.url, bars(section)
    assert address.endswith("#raid?pool=8&host.rating=9&rules.patrol_spots=ends")
    for fragment, expected in (
        (address, ["8", "9", "ends"]),
        (f"{report.as_uri()}#raid?pool=%&x", ["14", "7", "counted"]),
    ):
        phone.goto("about:blank")
        phone.goto(fragment)
        assert picked(section) == expected
        assert (bars(section) == shown) == (fragment == address)


def test_text_stays_text_in_controls_and_their_links(phone):
    section = phone.locator("#c1-3")
    section.locator("select").first.select_option(index=1)
    section.locator("select").last.select_option(index=1)
    phone.reload()
    assert picked(section) == ["a&b #1", "6"]
    assert [each[3] for each in bars(section)] == pytest.approx([1 - (5 / 6) ** n for n in (1, 2, 3)], abs=1e-4)
    for tag in ("label span", "option", "h4"):
        assert HOSTILE in section.locator(tag).last.text_content()
    assert section.locator("img").count() == 0


def test_without_scripts_the_first_view_shows(browser, phone, report):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report.as_uri())
    assert page.locator("#c1-2 .bar").all_text_contents() == phone.locator("#c1-2 .bar").all_text_contents()
    assert page.locator("#c1-2 select").first.is_disabled()


def test_rulings_tests_and_tables_on_a_phone_and_a_desk(phone):
    assert not phone.get_by_text("Tested:").is_visible()
    assert not phone.get_by_text("ransack under modern").first.is_visible()
    phone.locator("#c1-2").get_by_text("Settings", exact=True).click()
    phone.locator("#c1-2").get_by_role("link", name="What resists a ransack").click()
    assert phone.locator("tr:target th").inner_text() == "What resists a ransack"

    doubts = phone.locator("#c1-4")
    svg = ET.fromstring(urlopen(doubts.locator("img").evaluate("image => image.currentSrc")).read())
    scale = doubts.locator("img").bounding_box()["width"] / float(svg.get("viewBox").split()[2])
    sizes = [float(re.search(r"([\d.]+)px", text.get("style"))[1]) for text in svg.findall(".//{*}text")]
    assert min(sizes) * scale >= 10

    doubts.get_by_text("The figures").click()
    doubts.locator(".scroll").evaluate("table => table.scrollLeft = 1000")
    label = doubts.locator("tbody th").first
    assert label.bounding_box()["x"] >= 0
    assert label.evaluate("cell => getComputedStyle(cell, '::after').content").startswith('"Nothing · ')
    phone.set_viewport_size({"width": 1280, "height": 800})
    assert doubts.locator(".scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    phone.set_viewport_size({"width": 390, "height": 800})


def test_a_rulings_meaning_is_in_view_on_a_phone(phone):
    cells = phone.locator("tr[id] > :visible")
    assert cells.count() > 3
    assert cells.evaluate_all("cells => cells.every(each => each.getBoundingClientRect().right <= 390)")


def test_the_other_formats_show_the_first_view_and_keep_every_cell(study, report):
    first = simcore.odds("ransack", {"pool": 14, "host.rating": 7}, metrics="success", trials=4000)
    _, figure, interval, _ = next(block for block in first.blocks() if isinstance(block, Table)).lines[1]
    every = sorted(simcore.odds("ransack", RANSACK, metrics=["success", "actions"], trials=4000).table["estimate"])
    made = {format: simcore.report(study, out=study.parent, format=format) for format in ("md", "pdf", "xlsx")}

    text = made["md"].read_text(encoding="utf-8")
    page = BeautifulSoup(MarkdownIt("commonmark").enable("table").render(text), "html.parser")
    assert f"| The ransack succeeds | {figure} | {interval} |" in text
    assert {each["href"][1:] for each in page.select("a[href]")} <= {each["id"] for each in page.select("a[id]")}
    assert "Wow!Try it under this ruling, [not this](https://example.com) or [this](#nowhere)" in page.get_text()
    assert text.count("Tested:") == sum("Tested:" in each.get_text() for each in page.select("details")) == 1
    charts = [study.parent / each["src"] for each in page.select("img")]
    assert figure in [each.text for each in ET.parse(charts[0]).findall(".//{*}text")]
    assert simcore.report(study, out=study.parent / "again", format="md").read_text(encoding="utf-8") == text

    pages = PdfReader(made["pdf"]).pages
    assert f"The ransack succeeds {figure} {interval}" in " ".join(each.extract_text() for each in pages)
    assert "(#rules" not in pages[0].extract_text()

    book = openpyxl.load_workbook(made["xlsx"])
    header, *rows = ([cell.value for cell in row] for row in book["1.2 Raid"][book["1.2 Raid"].auto_filter.ref])
    assert sorted(row[header.index("estimate")] for row in rows) == pytest.approx(every)
    assert book["Findings"]["A2"].value.startswith("Wow!Try it under this ruling,")
    address = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser").select_one("#c1-2 .csv")["href"]
    rows = csv.DictReader(StringIO(urlopen(address).read().decode("utf-8-sig")))
    assert sorted(float(row["estimate"]) for row in rows) == every


def test_a_report_with_controls_runs_again_from_its_html(report):
    def data(path):
        return [each.text for each in BeautifulSoup(path.read_bytes(), "html.parser").select(".play script")]

    assert data(simcore.report(report, out=report.parent)) == data(report) != []


def test_play_can_be_swept_quoted_and_picked(build):
    document = build(
        '[[section]]\nscenario = "leads"\nplay = "ordinary,best"\nmetrics = "success"\nsettings = { pool = "4,8" }\n'
        'controls = { play = "best", pool = 8 }\nfinding = "{success play=ordinary pool=4} {success play=best pool=4}"'
    )
    alone = [
        simcore.odds("leads", {"pool": "4,8"}, metrics="success", play=play).table for play in ("ordinary", "best")
    ]
    table = document.chapters[0].sections[0].data[0].table
    assert list(table["play"]) == ["ordinary", "ordinary", "best", "best"]
    assert list(table["estimate"]) == [*alone[0]["estimate"], *alone[1]["estimate"]]
    assert first_of(document, Lead).text == " ".join(f"{each['estimate'][0]:.1%}" for each in alone)
    view = first_of(document, Playable)
    assert view.remarks(view.start) == [f"The best play found: {alone[1]['choices'][1]}."]
    assert view.remarks(0) == []


def test_a_choice_that_the_rules_forbid_says_why(build):
    study = (
        '[[section]]\nscenario = "node-search"\nsettings = { candidate = "pure", depth = "3,5" }\ncontrols = "depth"'
    )
    view = first_of(build(f"trials = 100\n{study}"), Playable)
    assert {(own.figure, own.length) for _, own in view.first()[0][1]} == {("n/a", 0)}
    assert "depth" in view.remarks(0)[0]
    assert view.remarks(1) == []


def test_a_quoted_metric_is_in_the_table_and_the_data(build):
    early = '[[section]]\nfinding = "{coins:successes pool=3}"\n'
    document = build(
        early + COINS.replace('"4,6"', "4") + 'name = "coins"\nfinding = "Mr. X vs. Y has {successes>=2 pool=2}. Yes."'
    )
    table = first_of(document, Table)
    assert table.header == ["Dice pool", "successes>=2", "successes", "success"]
    assert table.lines[2:] == [["2", "25.0%", "1", "75.0%"], ["3", "50.0%", "1.50", "87.5%"]]
    assert set(document.chapters[0].sections[1].data[0].table["metric"]) == set(table.header[1:])
    assert first_of(document, Lead).text == "1.5"
    assert first_of(document, Chart).title == "Mr. X vs. Y has 25.0%."


def test_a_link_that_leads_nowhere_is_pointed_out(build):
    document = build(
        f'{COINS}name = "coins"\ncontrols = "Pool, TN"\ntext = "[a](#coin) [b](#coins?tn=5) [c](#Coins?tn=6)"'
    )
    assert links.broken(document) == [
        "[a](#coin) stays as text. Did you mean 'coins'?",
        "In [b](#coins?tn=5), no control offers tn=5.",
    ]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (COINS + 'controls = "pol"', "Did you mean 'pool'"),
        (COINS + 'controls = "rules"', "needs a sweep"),
        (COINS + "controls = { tn = 5 }", "Unknown value of tn '5'"),
        (COINS + 'controls = "tn"\nchart = "heatmap"', "'chart' would be ignored"),
        (COINS + 'controls = "tn"\nanalysis = "compare"', "goes with analysis"),
        (COINS.replace("1..3", "1..61") + 'controls = "tn"', "Add pool to controls"),
        (COINS.replace("1..3", "1..61") + 'controls = "pool"', "can offer 60 values"),
        (COINS.replace("1..3", "1..50").replace("4,6", "2..50") + 'controls = ["pool", "tn"]', "2,000 cells"),
        ('[[section]]\nname = "a"\nfinding = "{a:success}"', "Unknown section with figures 'a'"),
    ],
)
def test_a_slip_in_controls_is_refused(build, study, message):
    with pytest.raises(simcore.BadInput, match=f"section 1.*{message}"):
        build(study)


def test_a_link_with_a_wrong_value_says_so(phone, report):
    phone.goto(f"{report.as_uri()}#raid?pool=9&Host.Rating=4")
    phone.wait_for_function("document.querySelector('#c1-2 [role=status]').textContent")
    assert picked(phone.locator("#c1-2")) == ["14", "4", "counted"]
    assert "pool=9, which is not on offer" in phone.locator("#c1-2 [role=status]").inner_text()


def test_a_link_to_a_choice_is_copied(phone):
    phone.context.grant_permissions(["clipboard-read", "clipboard-write"])
    phone.locator("#c1-2 .share").click()
    phone.get_by_text("The link is copied.").wait_for()
    assert phone.evaluate("navigator.clipboard.readText()").endswith(
        "#raid?pool=14&host.rating=7&rules.patrol_spots=counted"
    )


def test_back_returns_to_where_the_reader_was(phone):
    phone.locator("#c1-2 [name=pool]").select_option("8")
    phone.locator("#c1-4").get_by_text("Settings", exact=True).click()
    link = phone.locator("#c1-4 details[open] a").first
    link.scroll_into_view_if_needed()
    place = phone.evaluate("scrollY")
    link.click()
    phone.wait_for_function("place => scrollY != place", arg=place)
    phone.go_back()
    phone.wait_for_function("location.hash.startsWith('#raid')")
    phone.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert phone.evaluate("scrollY") == pytest.approx(place, abs=2)


def test_a_ruling_that_is_a_control_and_a_name_with_an_underscore_can_be_linked_to(build):
    document = build(
        'trials = 100\n[[section]]\ntext = "[a](#rules.patrol_spots) [b](#my_raid?rules.patrol_spots=ends)"\n'
        '[[section]]\nname = "my_raid"\nscenario = "ransack"\ncontrols = "rules.patrol_spots"\n'
        'settings = { rules.patrol_spots = "ends,counted" }'
    )
    assert links.broken(document) == []
    assert ["What being spotted does to a ransack", "It is noted, and the ransack goes on"] in [
        row[:2] for row in document.chapters[0].sections[-1].blocks[-1].rows
    ]


@pytest.mark.parametrize(
    "kind",
    [
        'settings = { pool = "2,3" }\ncontrols = "pool"',
        'analysis = "compare"\nvary = { pool = [2, 3] }',
        'analysis = "solve"\nvary = { pool = [2, 3] }\ntargets = "success>=50%"',
        'analysis = "sensitivity"',
    ],
)
def test_a_metrics_label_is_used_in_every_table(build, kind):
    document = build(f'[[section]]\nscenario = "tn-test"\nmetrics = "success"\nlabels.success = "Gets in"\n{kind}')
    blocks = [getattr(each, "every_case", each) for each in document.chapters[0].sections[0].blocks]
    table = next(each for each in blocks if isinstance(each, Table))
    words = {cell for row in (table.header, *table.rows) for cell in row}
    assert "Gets in" in words
    assert "success" not in words


def test_a_figure_in_text_is_filled_in_and_slips_are_pointed_out(build, capsys):
    document = build(f'{COINS}text = "It is {{success pool=2 tn=4}}, {{sucess}} {{{{so}}}}."\nlabels.pol = "Dice"')
    assert document.chapters[0].sections[0].blocks[0].text == "It is 75.0%, {sucess} {{so}}."
    told = capsys.readouterr().err
    assert "{sucess} stays as text" in told
    assert "'pol'. Did you mean 'pool'?" in told
