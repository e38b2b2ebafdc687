"""One document in every format: what it shows, and what it leaves alone."""

import csv
import json
import re
import shutil
import sys
import tempfile
import xml.etree.ElementTree as ET
from dataclasses import replace
from html import escape
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import simcore
from simcore.book import formats, publish
from simcore.cli.report import report
from simcore.reporting import markdown
from simcore.reporting.blocks import (
    Chapter,
    Command,
    Data,
    Document,
    Lead,
    Note,
    Prose,
    Section,
    Table,
    Transcript,
    Verdict,
)

TITLES = ["<b>", "=1+1", "$5 or $6", "#x | y", "Café 影"]
RECORD = {"version": "0", "recipe": {"files": {"</script>.toml": "</pre></script>"}}}
STUDY = '[[section]]\nscenario = "tn-test"\nmetrics = "success"\nsettings = { pool = "1..4" }\n'
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
every_format = pytest.mark.parametrize("format", formats.FORMATS)


@pytest.fixture(scope="module")
def result():
    return simcore.odds("tn-test", {"pool": "2..14", "tn": [9, 2, 12]}, metrics=["success", "successes"])


@pytest.fixture(scope="module")
def document(result):
    """Each of the titles in each place that takes text, then a real section twice."""

    def hostile(text):
        blocks = [kind(text) for kind in (Lead, Prose, Note, Command, Transcript)]
        blocks += [Verdict(False, text, text), Table(text, [text, text], [[text, text]])]
        blocks += [Table(text, [text], [], aside=True)]
        return Section(text, blocks, [Data(result.table.assign(rules=text), result.provenance | {"rules": text})])

    rulings = Table("Rulings", ["ruling", "value"], [["ties", "host"]], aside=True)
    real = Section("Odds", [result.chart(), *result.blocks(), rulings], [Data(result.table, result.provenance)])
    chapters = [Chapter(text, [], [hostile(text)]) for text in TITLES]
    return Document(" ".join(TITLES), [], [*chapters, Chapter("Real", [], [real, replace(real, title="Again")])])


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def written(document, path):
    formats.write(document, RECORD, path)
    return path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_report_in_a_browser(document, result, tmp_path):
    url = written(document, tmp_path / "report.html").as_uri()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        assert page.title() == document.title
        assert page.locator("h3").all_inner_texts() == [*TITLES, "Odds", "Again"]
        assert page.locator(".lead").all_inner_texts()[:5] == TITLES
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]

        table = page.locator("#c6-1 table").first
        heading, cells = table.locator("thead button").first, table.locator("tbody th")
        before = cells.all_inner_texts()
        for expected in (sorted(before, key=int), sorted(before, key=int, reverse=True), before):
            heading.click()
            assert cells.all_inner_texts() == expected
        table.get_by_role("button", name="12").dblclick()  # Percentages of one digit and of two, falling.
        assert cells.all_inner_texts() == [str(pool) for pool in range(14, 1, -1)]
        page.locator("#c6-2 summary", has_text="Rulings").click()
        assert page.locator("#c6-2 details table").is_visible()

        def downloaded(section, name):
            with page.expect_download() as download:
                page.locator(section).get_by_text(name).click()
            return Path(download.value.path()).read_text(encoding="utf-8-sig")

        rows = list(csv.DictReader(downloaded("#c2-1", "CSV").splitlines()))
        assert [float(row["estimate"]) for row in rows] == list(result.table["estimate"])
        assert {row["rules"] for row in rows} == {"'=1+1"}
        assert json.loads(downloaded("#c6-2", "JSON")) == result.provenance

        for width, media in ((1400, "screen"), (360, "screen"), (680, "print")):
            page.set_viewport_size({"width": width, "height": 700})
            page.emulate_media(media=media)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            page.get_by_role("link", name="Odds", exact=True).click()
            assert abs(page.locator("#c6-1").bounding_box()["y"]) < 2
        assert errors == []
        assert [each for each in requests if not each.startswith(("data:", "blob:"))] == [url]


def test_provenance_is_stored_once(result, tmp_path):
    def size(count):
        provenance = result.provenance | {"resolved": {"mine": {f"rules.{n}": n for n in range(1000)}}}
        sections = [Section("Odds", [], [Data(result.table[:1], provenance)])] * count
        return written(Document("", [], [Chapter("", [], sections)]), tmp_path / "report.html").stat().st_size

    assert size(60) - size(1) < 60 * 1500


def test_markdown_keeps_text_and_finds_its_charts(document, tmp_path):
    page = GITHUB.render(written(document, tmp_path / "my report.md").read_text(encoding="utf-8"))
    for text in map(escape, TITLES):
        assert all(f">{text}</{tag}>" in page for tag in ("h2", "h3", "a", "p", "sub", "th", "td", "strong", "summary"))
    charts = re.findall('<img src="([^"]+)"', page)
    assert [b"<svg" in (tmp_path / chart.replace("%20", " ")).read_bytes() for chart in charts] == [True, True]
    assert page.count("<details><summary>Rulings</summary>\n<table>") == 2


@given(st.lists(st.sampled_from([*"\\`*_[]()<>|#$~&!+-=:.1a ", "amp;", "b>"]), min_size=1).map("".join))
@example("1. one")
@example("snake_case and _emphasis_")
def test_no_text_is_markdown(text):
    text = " ".join(text.split()) or "a"
    blocks = [Prose(text), Lead(text), Table("", [text], [[text]]), Transcript(f"```\n{text}")]
    page = GITHUB.render(markdown.page(Document(text, blocks, []), str))
    assert all(f">{escape(text)}</{tag}>" in page for tag in ("h1", "p", "th", "td"))
    assert f"<blockquote>\n<p>{escape(text)}</p>" in page
    assert f"```\n{escape(text)}\n</code>" in page


def test_the_pdf_keeps_text(document, tmp_path):
    reader = PdfReader(written(document, tmp_path / "report.pdf"))
    assert reader.metadata.title == document.title
    assert [each.title for each in reader.outline if isinstance(each, dict)] == [*TITLES, "Real", "Appendix"]
    text = "".join(page.extract_text() for page in reader.pages)
    # Whether the last title's 影 can be drawn depends on the machine's fonts.
    assert all(text.count(title.removesuffix(" 影")) >= 14 for title in TITLES)


def test_a_wide_table_is_split_and_not_shrunk(tmp_path):
    wide = Table(
        "", ["pool", *(f"tn{n}." for n in range(30))], [["row", *(f"{n}.5%" for n in range(30))]], range(1, 31)
    )
    text = (
        PdfReader(written(Document("Wide", [], [Chapter("", [wide], [])]), tmp_path / "a.pdf")).pages[0].extract_text()
    )
    assert re.findall(r"(\d+)\.5%", text) == re.findall(r"tn(\d+)", text) == [str(n) for n in range(30)]
    assert text.count("pool") == 3


@pytest.mark.parametrize("format", ["html", "md"])
def test_a_sections_tables_share_one_fold(tmp_path, format):
    (tmp_path / "a.toml").write_text(
        f'tables = "folded"\n{STUDY}'.replace('"1..4"', '"1,2", tn = "4,5", needed = "1,2"')
    )
    page = simcore.report(tmp_path / "a.toml", out=tmp_path, format=format).read_text(encoding="utf-8")
    (fold,) = re.findall("<summary>The figures</summary>(.*?)</details>", page, re.DOTALL)
    assert "Dice pool: 1" in fold
    assert "Dice pool: 2" in fold


def test_a_long_list_breaks_and_leaves_its_table_legible(tmp_path):
    rows = [["ic_table", "+".join(["killer", "probe", "blaster"] * 8), "the rows from which a rolled host draws " * 3]]
    blocks = [Table("", ["ruling", "modern", "meaning"], rows), Note(",".join(["rules.encounters.locker"] * 12))]
    (page,) = PdfReader(written(Document("Long", [], [Chapter("", blocks, [])]), tmp_path / "a.pdf")).pages
    sizes = []
    text = page.extract_text(visitor_text=lambda words, _, __, ___, size: sizes.extend([size] * ("killer" in words)))
    assert min(sizes) == 8
    assert max(map(len, text.splitlines())) < 140


def test_a_page_never_ends_between_a_sections_words_and_its_finding(tmp_path):
    sections = [
        Section(
            f"Part {at}",
            [Prose(f"Words {at}. " + "More of them. " * (7 * (at % 5))), Lead(f"Found {at}."), Note("x", "settings")],
        )
        for at in range(80)
    ]
    pages = PdfReader(written(Document("Long", [], [Chapter("All", [], sections)]), tmp_path / "a.pdf")).pages
    for text in (page.extract_text() for page in pages):
        words, found = (re.findall(rf"{each} (\d+)\.", text) for each in ("Words", "Found"))
        assert words == found
        assert text.count("in the appendix") == len(found)


def test_the_workbook_has_text_numbers_colours_and_provenance(document, result, tmp_path):
    book = openpyxl.load_workbook(written(document, tmp_path / "report.xlsx"))
    assert [sheet["A1"].value for sheet in book.worksheets[1:6]] == TITLES
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= set("snb")
    assert book["Findings"]["A4"].hyperlink.location == "'1.1 <b>'!A1"
    sheet = book["6.1 Odds"]
    header, *rows = ([cell.value for cell in row] for row in sheet[sheet.auto_filter.ref])
    assert header == list(result.table)
    assert sorted(row[header.index("estimate")] for row in rows) == pytest.approx(sorted(result.table["estimate"]))
    printed = {(cell.value, cell.number_format.split(";")[0]) for row in sheet for cell in row}
    for pool, tn, format in ((2, 2, "#,##0.0%"), (14, 2, '">99.99%"')):
        (exact,) = result.table.query(f"pool == {pool} and tn == {tn} and metric == 'success'")["estimate"]
        assert any(own == format and value == pytest.approx(exact, rel=1e-14) for value, own in printed)
    assert [rule.type for each in sheet.conditional_formatting for rule in each.rules] == ["colorScale"] * 3
    assert {("6.1 Odds", "request", "seed", 2057), ("6.1 Odds", "resolved: 2057", "needed", 1)} <= {
        row[:4] for row in book["Provenance"].values
    }


@every_format
def test_only_an_untouched_report_is_replaced(study, tmp_path, format):
    path = simcore.report(study, out=tmp_path, format=format)
    assert simcore.report(study, out=tmp_path, format=format) == path == tmp_path / f"study.{format}"
    study.write_text("not even read")
    if format == "xlsx":
        openpyxl.load_workbook(path).save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"simcore", b"Simcore", 1))
    for mine in (path.read_bytes(), b"my notes", b""):
        path.write_bytes(mine)
        with pytest.raises(simcore.BadInput, match="not a simcore report"):
            simcore.report(study, out=tmp_path, format=format)
        assert path.read_bytes() == mine


@pytest.mark.parametrize(
    ("suffix", "opened"), [("png", lambda path: Image.open(path).verify()), ("svg", ET.parse), ("pdf", PdfReader)]
)
def test_only_an_untouched_chart_is_replaced(study, tmp_path, suffix, opened):
    result, path = simcore.odds("tn-test"), tmp_path / f"chart.{suffix}"
    result.plot(path)
    figure = result.plot(path)
    opened(path)
    retouched = path.read_bytes().replace(b"Matplotlib", b"An  editor")
    figure.savefig(path)
    book = simcore.report(study, out=tmp_path, format="pdf").read_bytes()
    for mine in (retouched, path.read_bytes(), book, b""):
        path.write_bytes(mine)
        with pytest.raises(simcore.BadInput, match="not a chart that simcore drew"):
            result.plot(path)
        assert path.read_bytes() == mine


@pytest.mark.parametrize("sign", ["marker", "lock", "folder"])
def test_an_open_workbook_or_a_read_only_folder_is_found_before_the_run(study, tmp_path, monkeypatch, sign):
    simcore.report(study, out=tmp_path, format="xlsx")
    study.write_text("not even read")
    real = Path.open

    def denied(path, mode="r", *args, **kwargs):
        if mode != "rb":
            raise PermissionError(13, "Permission denied")
        return real(path, mode, *args, **kwargs)

    if sign == "marker":
        (tmp_path / "~$study.xlsx").touch()
    else:
        monkeypatch.setattr(Path, "open" if sign == "lock" else "touch", denied)
    with pytest.raises(simcore.BadInput, match="Permission denied" if sign == "folder" else "open in another program"):
        simcore.report(study, out=tmp_path, format="xlsx")


def test_a_report_whose_name_is_taken_during_the_run_is_not_lost(study, tmp_path, monkeypatch):
    def compose(*arguments, real=publish.compose):
        (tmp_path / "study.html").write_text("mine")
        return real(*arguments)

    monkeypatch.setattr(publish, "compose", compose)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(simcore.BadInput, match="finished work is in") as error:
        simcore.report(study, out=tmp_path)
    assert "tn-test" in Path(str(error.value).partition("work is in ")[2]).read_text(encoding="utf-8")
    assert (tmp_path / "study.html").read_text() == "mine"


def test_the_chart_folder_loses_only_its_own_old_charts(study, tmp_path):
    simcore.report(study, out=tmp_path, format="md")
    (old,) = (tmp_path / "study-charts").iterdir()
    mine = old.with_name("chart-mine.svg")
    mine.write_text("mine")
    study.write_text(STUDY.replace("1..4", "1..5"))
    page = simcore.report(study, out=tmp_path, format="md").read_text(encoding="utf-8")
    (new,) = set(old.parent.iterdir()) - {mine}
    assert new != old
    assert new.name in page
    new.write_text("retouched")
    with pytest.raises(simcore.BadInput, match="not a simcore chart"):
        simcore.report(study, out=tmp_path, format="md")
    assert (mine.read_text(), new.read_text()) == ("mine", "retouched")


@every_format
@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Disk full"), simcore.BadInput)]
)
def test_a_failed_build_leaves_the_previous_report(study, tmp_path, monkeypatch, format, failure, raised):
    simcore.report(study, out=tmp_path, format=format)
    study.write_text(STUDY.replace("1..4", "1..5"))
    before, write = contents(tmp_path), Path.write_bytes

    def fail_halfway(path, data):
        if f"study.{format}" not in path.name:
            return write(path, data)
        write(path, data[:100])
        raise failure

    monkeypatch.setattr(Path, "write_bytes", fail_halfway)
    with pytest.raises(raised):
        simcore.report(study, out=tmp_path, format=format)
    assert contents(tmp_path) == before


def test_what_cannot_be_written_is_refused_before_anything_is_read(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    for request, message in [
        ({"format": "pdf"}, "needs the pdf extra"),
        ({"format": "docx"}, "Unknown report format"),
        ({"out": study / "inside"}, "is not a folder"),
    ]:
        with pytest.raises(simcore.BadInput, match=message):
            simcore.report("missing.toml", **{"out": tmp_path} | request)


@pytest.mark.parametrize(("low", "flags", "status"), [("99%", ["--check"], 1), ("99%", [], 0), ("1%", ["--check"], 0)])
def test_check_fails_on_a_miss_after_writing(study, tmp_path, low, flags, status):
    study.write_text(STUDY + "".join(f'[[section.band]]\ntext = "Band {n}"\nlow = "{low}"\n' for n in (1, 2)))
    done = CliRunner().invoke(report, [str(study), "--out", str(tmp_path), *flags])
    assert done.exit_code == status
    assert Path(done.stdout.strip()).is_file()
    assert re.findall(r"Missed: .*Band (\d)", done.stderr) == ["1", "2"] * status
