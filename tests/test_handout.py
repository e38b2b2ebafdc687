"""The handout is one page, whose figures are those that the analyses give."""

import io
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from support import estimates

import simcore
from simcore.book.handout import ways
from simcore.book.handout.small_print import for_reading
from simcore.cli.main import cli
from simcore.engine.run.options import options
from simcore.engine.stats.metrics import measures
from simcore.engine.stats.played import play_cells
from simcore.reporting import one_page
from simcore.reporting.blocks import Prose, Table
from simcore.request.question import check_question
from simcore.support.notes import advising

SAMPLES = Path(__file__).parent / "characters"
TRIALS = 1000
HOSTILE = '<script>a</script> #panic("x") $5 *b*'
VAULT = """The floor is black marble.
Orange-7/11/13/11/12/11
4 Probe-6
8 Killer-6, Passive Alert
14 Black IC-6, Active Alert
22 Shutdown"""
MARKET = "Rating 5, Attack 6, Sleaze 5, Data Processing 8, Firewall 7\nIC: Patrol, Tar Baby, Killer"
UNTRACED = "success and not traced"
SETTLED = {"tactics": "balanced"}  # It leaves best play little to search.


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vault.txt").write_text(VAULT)
    Path("market.txt").write_text(MARKET)


def panels(path):
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    return {each.h2.text: each for each in page.find_all("section") if each.h2}


def cells(panel):
    return {row.th.text: [cell.text for cell in row.find_all("td")] for row in panel.tbody.find_all("tr")}


def assert_shows(text, share):
    gap = 100 * share - float(text.strip("<>%"))
    assert {"<": gap < 0, ">": gap > 0}.get(text[0], abs(gap) <= 0.5 + 1e-9)


@pytest.mark.parametrize(
    ("settings", "decker", "host"),
    [
        ({"decker": "street", "host": "vault.txt"}, "Street", "Vault"),
        ({"decker": SAMPLES / "moth.chum5", "host": "average"}, "Moth", "Average"),
    ],
)
def test_its_figures_are_those_of_the_analyses(settings, decker, host):
    found = panels(simcore.handout(settings, trials=TRIALS))
    assert (next(iter(found)), list(found)[-1]) == (host, decker)

    metrics = ["success", UNTRACED, "retreated", "rolls"]
    ordinary = estimates("datasteal", settings, metrics=metrics, trials=TRIALS)
    playbook = simcore.playbook("datasteal", settings, trials=TRIALS)
    best = estimates("datasteal", settings | playbook.choices, metrics=metrics, trials=TRIALS)
    odds, endings = cells(found["The odds"]), cells(found["Where runs go wrong"])
    for column, played in enumerate((ordinary, best)):
        assert_shows(odds["Succeeds"][column], played["success"])
        assert_shows(odds["Succeeds untraced"][column], played[UNTRACED])
        assert_shows(endings["Gives up"][column], played["outcome=retreated"])
    assert float(odds["Rolls, on average"][0]) == pytest.approx(ordinary["rolls"], abs=0.5)
    assert f"1. {next(filter(None, playbook.table['advice']))}" in found["What best play does"].text


def as_worded(words, text):
    """A host's file as a GM would edit it, and what they would set that a file cannot say."""

    def moved(pattern):
        return re.sub(pattern, lambda found: re.sub("[0-9]+", lambda each: str(int(each[0]) + by), found[0]), text)

    *_, by = 0, *map(int, re.findall("[0-9]+", words))
    by = -by if words.startswith(("Lower", "Take")) else by
    if found := re.fullmatch(
        r"(?:Raise|Lower) the (.*?)(?: rating)? from (\d+) to (\d+)(, and each attribute.*)?", words
    ):
        name, old, new, attributes = found.groups()
        if attributes:
            assert int(new) - int(old) == by
            return moved("Rating.*"), {}
        before = {"Security Value": "Orange-", "Access": r"Orange-\d+/", "Files": r"Orange-(?:\d+/){4}"}.get(name)
        text, count = re.subn(rf"({before or name + ' '}){old}\b", rf"\g<1>{new}", text)
        assert count == 1
        return text, {}
    for thing, pattern in {
        "all five subsystem": "/.*",
        "every trigger step": r"(?m)^\d+",
        "all IC": r"(?<!Orange)-\d+",
    }.items():
        if thing in words:
            return moved(pattern), {}
    guards = {"Patrol": "patrol", "spider": "spider", "rotect": "protection", "data bomb": "data_bomb"}
    (guard,) = [name for word, name in guards.items() if word in words]
    return text, {guard: False if guard == "patrol" else by}


@pytest.mark.parametrize(
    ("rules", "file", "given"),
    [("2057", "vault.txt", {}), ("modern", "market.txt", {}), ("modern", "market.txt", {"spider": 4, "protection": 3})],
)
def test_each_change_that_may_be_offered_plays_as_it_is_worded(rules, file, given):
    def sweep(settings):
        return check_question("datasteal", settings, rules, None, Path()).one_cell("")

    own, cells = sweep({"host": file} | given), []
    for number, way in enumerate(ways.every_way(own, [0])):
        text, guards = as_worded(way.words, Path(file).read_text())
        Path(f"{number}.txt").write_text(text)
        cells += [way.cell, sweep({"host": f"{number}.txt"} | given | guards).cells[0]]
    (rolls,) = measures(own.scenario.outcome, ["rolls + 100 * success"])
    played = list(play_cells(own.scenario, cells, [rolls], options(trials=300)).estimate(rolls).value)
    assert len(set(played)) > 10
    assert played[::2] == played[1::2]


@pytest.mark.parametrize(
    ("rules", "first", "file"),
    [("2057", "", "vault.txt"), ("sr3", "easy+", "vault.txt"), ("modern", "3+", "market.txt")],
)
def test_its_easier_and_harder_runs_have_the_odds_shown(rules, first, file):
    found = panels(simcore.handout({"host": first + file} | SETTLED, rules=rules, trials=TRIALS))
    for title, sign in (("To make it easier", 1), ("To make it harder", -1)):
        words = found[title].p.text.removeprefix(f"In {file[:-4].title()}: " if first else "")
        text, guards = as_worded(words.removesuffix("."), Path(file).read_text())
        Path("changed.txt").write_text(text)
        settings = {"host": f"{first}changed.txt"} | {f"host2.{name}": value for name, value in guards.items()}
        played = estimates("datasteal", settings, rules=rules, metrics=["success", UNTRACED, "dead"], trials=TRIALS)
        shown = cells(found[title])
        for (_, then), share in zip(shown.values(), played.values(), strict=True):
            assert_shows(then, share)
        assert sign * (played["success"] - float(shown["Succeeds"][0].strip("%")) / 100) > 0.02


def test_it_keeps_the_gms_words_as_text_and_a_saved_result_does_not():
    page = (Path(__file__).parent / "hosts/page.md").read_text(encoding="utf-8")
    page = page.replace("card. |", "card. | <!-- PSST card -->")
    Path("page.md").write_text(f"{page}\nA sign says <3 & “mind” the #eels.\n<!-- PSST -->\n", encoding="utf-8")
    settings = {"host": "vault.txt+page.md", "host2.step1.trigger": 12} | SETTLED
    path = simcore.handout(settings, trials=100)
    found = panels(path)
    assert BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").h1.text == "Dockside clinic"
    assert found["1. Vault"].p.text == "The floor is black marble."
    clinic = found["2. Dockside clinic"]
    told = [each.text for each in clinic.find_all("p")]
    assert {"Sculpting: green tiles, and a smell of bleach", "A sign says <3 & “mind” the #eels."} <= set(told)
    assert "PSST" not in clinic.text
    assert cells(clinic)["12"] == ["Probe-4 — asks for an appointment card"]  # It has moved past the step at 10.
    simcore.odds("datasteal", settings, trials=100).save("saved.json")
    assert not re.search("marble|Dockside|bleach|appointment", Path("saved.json").read_text(encoding="utf-8"))


def test_it_states_the_rules_that_were_played():
    def told(rules, **settings):
        found = panels(simcore.handout({"host": "easy+easy"} | SETTLED | settings, rules=rules, trials=100))
        return found["The rules to play by"].text, found.get("House rules")

    usual, house_rules = told("2057")
    assert all(
        each in usual for each in ("the rating of the subsystem", "The tally carries", "go on the security tally")
    )
    assert not house_rules

    Path("mine.toml").write_text('base = "sr3"\n[replace]\ntally = "max(points - successes, 0)"')
    usual, house_rules = told("mine.toml", **{"rules.tally_carries": "no"})
    assert all(each in usual for each in ("its Security Value", "The tally starts from 0"))
    assert "go on the security tally" not in usual
    Path("whole.toml").write_text('base = "mine.toml"\n[rulings]\ntally_carries = false')
    changes = simcore.show_variant("whole.toml").changes
    assert len(changes) == 2
    assert all(f"{each.title} — {each.new}" in house_rules.text for each in changes)


@pytest.mark.parametrize("decker", ["moth.chum5", "own.toml"])
def test_it_tells_nobody_what_to_type(decker):
    Path("own.toml").write_text("base = 'street'\nmpcp = 8\ngear = 'a1, b1, c1, d1, e1, f1, g1, h1, i1, j1'")
    Path("guarded.txt").write_text("Rating 4\nIC: Killer\nSpiders: one.\n" + "It is dark.\n" * 9)
    is_modern = decker == "moth.chum5"
    settings = {"decker": SAMPLES / decker, "host": "guarded.txt+5"} if is_modern else {"decker": decker}
    page = BeautifulSoup(
        simcore.handout(settings | SETTLED, trials=100).read_text(encoding="utf-8"), "html.parser"
    ).body.text
    assert ("Not in the odds: spider." if is_modern else "playing no part") in page
    assert not re.search(r"simcore [a-z]|\w=|\b(host|decker|rules|tactics)\.\w", page)


def test_cards_show_what_is_played_and_names_stay_text(capsys):
    Path("own.toml").write_text(f"base = 'street'\nname = '{HOSTILE}'\nbrowse = 0\nplayer = 'PSST'")
    words = [
        "decker=own.toml",
        f"host={Path.cwd() / 'vault.txt'}",
        "host.files=14",
        "tactics=balanced",
        "--trials",
        "100",
    ]
    cli.main(["handout", *words], standalone_mode=False)
    path = Path(capsys.readouterr().out.strip())
    found, text = panels(path), path.read_text(encoding="utf-8")
    assert "Orange-7/11/13/11/14/11" in found["Vault"].text
    assert cells(found["Vault"])["8"] == ["Killer-6, Passive Alert"]
    assert "Browse, for Locate File" in found[HOSTILE].text
    assert not any(each in text for each in ("<script", "PSST", str(Path.cwd())))

    cli.main(["handout", "datasteal", *words, "--out", "gm.pdf"], standalone_mode=False)
    (page,) = PdfReader("gm.pdf").pages
    assert HOSTILE in page.extract_text()


@pytest.mark.parametrize(
    ("settings", "titles", "changed"),
    [
        (
            {"host": "easy+vault.txt", "host2.trigger_shift": 3},
            ["1. Easy", "2. Vault"],
            ("11", "Killer-6, Passive Alert"),
        ),
        (
            {"host": "easy+4", "host2.spider": 3, "decker": SAMPLES / "moth.chum5"},
            ["1. Easy", "Host 2"],
            ("Spider", "3"),
        ),
    ],
)
def test_linked_hosts_each_get_a_card_and_their_share_of_the_failures(settings, titles, changed):
    found = panels(simcore.handout(settings | SETTLED, trials=200))
    assert list(found)[:2] == titles
    assert cells(found[titles[1]])[changed[0]] == [changed[1]]
    (share,) = estimates("datasteal", settings, metrics="ends=host2-retreated", trials=200).values()
    assert_shows(cells(found["Where runs go wrong"])[f"Gives up at {titles[1].removeprefix('2. ')}"][0], share)


def test_a_pdf_shrinks_to_one_page():
    sheaf = Table("", ["", ""], [[str(tally), f"Killer-{tally}"] for tally in range(100)])
    rows = [[one_page.Panel("W" * 200, [sheaf, Prose("the end")], is_card=True)] * 3]
    (page,) = PdfReader(io.BytesIO(one_page.as_pdf(one_page.Page("Long", "", rows, [""])))).pages
    heights = []
    page.extract_text(visitor_text=lambda text, place, *_: heights.extend([place[5]] * ("the end" in text)))
    assert heights
    assert min(heights) > 0


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"format": "xlsx"}, "Choose from: html, pdf"),
        ({"format": "pdf", "out": "page.html"}, "ends in .html"),
        ({"out": "mine.html"}, "exists and is not a simcore report"),
        ({"scenario": "ransack"}, "a whole run"),
        ({"scenario": "cybercombat"}, "a whole run"),
        ({"settings": {"host": "easy,hard"}}, "one situation"),
    ],
)
def test_refusals(request_, message):
    Path("mine.html").write_text("mine")
    with pytest.raises(simcore.BadInput, match=message):
        simcore.handout(**request_)
    assert Path("mine.html").read_text() == "mine"


def test_each_adventure_has_a_page_of_its_own_with_all_its_settings(tmp_path):
    given = {"host": "easy+average", "host2.account": "user", "host2.file_size": 3000}
    pages = [simcore.handout(each | SETTLED, out=tmp_path, trials=200) for each in (given, {"host": "easy"})]
    assert [each.name for each in pages] == ["handout-easy-average.html", "handout-easy.html"]
    assert "Host 2 account (User), Host 2 file size (3000)" in pages[0].read_text(encoding="utf-8")
    assert (
        simcore.handout({"host": "easy"} | SETTLED, title="Fish & Chips", out=tmp_path, trials=200).stem
        == "handout-fish-chips"
    )


def test_a_handout_leaves_out_advice_for_someone_who_can_ask_again():
    sweep = check_question("datasteal", None, "sr3", None).sweeps[0]
    assert [each.text for each in for_reading(sweep, [advising("It is so.", "A replay shows it.")])] == ["It is so."]
