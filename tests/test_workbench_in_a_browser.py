"""The workbench in a real browser, by typing, pasting and clicking: served, and published with the network off.

Both are in one file so that one worker builds the page, once.
"""

import json
import re
import shutil
import time
from base64 import b64decode
from pathlib import Path

import pytest
from browser import CHROMIUM, PATIENCE, Bench, figures_in, serving
from playwright.sync_api import expect, sync_playwright

import simcore
from simcore.reporting.tables import csv_text
from simcore.request.catalog import scenarios

pytestmark = [pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH"), pytest.mark.full_search]

SR3 = "#/odds/datasteal?decker=street&host=average&rules=sr3&trials=5000"
MODERN = "#/odds/datasteal?decker=street&host=average&rules=modern&trials=5000"
ANNEX = """Ledger Annex
It hums behind the <b>loading dock</b>.
Orange-8/12/14/13/13/14
4 Probe-6  # the doorman
8 Kiler-8
12 Killer-8, Passive Alert"""
SHEET = "Wren\nbase: street\nComputer 8\nSleaze 99\nPistols 4\nReal name: Jo Doe"
GENTLE = """from simcore.classic.replaceable import tally
from simcore.engine import replaces

base = "sr3"


@replaces(tally)
def halved(points: int) -> int:
    return points // 2  # A remark.
"""
SECRET = "the-villain-is-the-johnson"
PUBLISHED_FILES = {
    "vault.txt": f"The vault\nIt is {SECRET}.\nOrange-8/11/15/13/13/15\n4 Probe-6 # {SECRET}\n9 Killer-6",
    "kit.toml": f'# {SECRET}\nbase = "street"\ncomputer = 7\nnotes = "{SECRET}"',
    "calm.toml": f'# {SECRET}\nbase = "sr3"\nabout = "{SECRET}"\n[replace]\ntally = "points - 1" # {SECRET}',
    "broken.txt": f"Orange-8/11/15/13/13/15\n4 Kiler-6 {SECRET}",
    "diary.txt": f"Nothing but {SECRET}.",
    "lucky.py": f'''"""{SECRET}"""
from simcore.dice import Dice
from simcore.engine import Outcome, Settings, metric, scenario, setting


class Luck(Settings):
    dice: int = setting("dice to roll", 3, 1, 9)  # {SECRET}


class Lucky(Outcome):
    success: bool = metric("the total is over 10", better="higher")


@scenario(rules="modern")
def lucky(p: Luck, dice: Dice, out: Lucky) -> None:
    """Some dice against 10."""
    out.success = dice.total(p.dice, 6) > 10
''',
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    if not shutil.which("node"):
        pytest.skip("Node.js is not on PATH")
    folder = tmp_path_factory.mktemp("to-publish")
    for name, text in PUBLISHED_FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return simcore.publish(folder, out=folder / "page.html", trust=folder / "lucky.py", only=["datasteal", "tn-test"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(folder := tmp_path_factory.mktemp("served")) as address:
        yield address, folder


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1400, "height": 950}) as own:
        own.grant_permissions(["clipboard-read", "clipboard-write"])
        yield own


@pytest.fixture
def offline(context, published):
    context.set_offline(True)
    fetched = []
    context.on("request", lambda request: fetched.append(request.url[:80]))
    yield (bench := Bench(context, published.path.as_uri()))
    assert not [each for each in fetched if not each.startswith(("file:", "data:", "blob:"))]
    assert not bench.errors


@pytest.fixture
def served(context, server):
    address, folder = server
    for each in folder.iterdir():
        shutil.rmtree(each) if each.is_dir() else each.unlink()
    yield (bench := Bench(context, address, folder))
    assert not bench.errors


@pytest.fixture(params=["served", "offline"])
def bench(request):
    return request.getfixturevalue(request.param)


def assert_same_table(ours, theirs):
    """Two machines may differ in the last bits of a root, or of a sum of fractions. One trial is far above that."""
    for our, their in zip(re.split("[,\n]", ours), re.split("[,\n]", theirs), strict=True):
        assert our == their or float(our) == pytest.approx(float(their), rel=1e-10)


def test_asks(bench):
    first = bench.open(SR3)
    assert bench.agrees_with("simcore odds datasteal decker=street host=average --rules sr3 --trials 5000") == first
    bench.press("Pin this answer")
    bench.pick("Decker", "Rookie")
    bench.control("Slide Detection Factor").press("ArrowRight")
    bench.type("Every other setting and ruling", "browse")
    bench.type("Browse", "5")
    changed = "decker=rookie host=average detection_factor=7 decker.browse=5"
    assert bench.agrees_with(f"simcore odds datasteal {changed} --rules sr3 --trials 5000") != first
    expect(bench.page).to_have_url(re.compile("decker.browse=5"))

    pinned = bench.page.get_by_role("region", name="Pinned")
    expect(pinned).to_contain_text(first)
    alone = simcore.compare("datasteal", vary={"decker.browse": [6, 5]}, rules="sr3", metrics="success", trials=5000)
    row = pinned.get_by_role("row", name="Browse: 5").get_by_role("cell")
    assert float(row.nth(1).inner_text()) == pytest.approx(100 * alone.table["difference"][1], abs=0.5)

    bench.press("Unpin", "Chart across Browse")
    command = bench.command(0)
    assert "decker.browse=1..9" in command
    expect(bench.page.locator(".plot .scatterlayer .point")).to_have_count(6)  # No program is rated above the MPCP.
    assert_same_table(
        bench.download("Download CSV").read_text("utf-8-sig"), bench.in_a_terminal(f"{command} --format csv")
    )
    assert bench.download("Download chart").read_bytes().startswith(b"\x89PNG")

    stale = bench.type("Browse", "99")
    assert stale.startswith("Out of date: ")
    expect(bench.control("Browse")).to_have_accessible_description("Browse 99 is out of range. Use 0 to 50.")

    bench.open(MODERN)
    bench.control("Both eras side by side").click()
    bench.agrees_with("simcore odds datasteal decker=street host=average --rules modern --rules 2057 --trials 5000")
    bench.press("Remove rules 2")
    assert bench.press("Best play").startswith("With the best play found")
    bench.agrees_with("simcore odds datasteal decker=street host=average --rules modern --trials 5000 --play best")


def test_understands(bench):
    bench.open(MODERN)
    bars = bench.page.locator(".plot .barlayer .point")
    expect(bars).to_have_count(7)
    bars.nth(2).click(force=True)
    expect(bench.status).to_have_text("A typical run in which the decker retreats.")
    assert bench.control("The run, roll by roll").inner_text() in bench.in_a_terminal(bench.command())
    bench.page.get_by_role("link", name="The decker dies").click()
    expect(bench.control("The run, roll by roll")).to_contain_text("outcome dead")

    bench.press("The playbook")
    best = figures_in(
        bench.agrees_with("simcore playbook datasteal decker=street host=average --rules modern --trials 5000")
    )[0]
    assert figures_in(bench.press("Apply: Play this way"))[0] == best
    bench.press("Undo", "What matters most")
    bench.agrees_with("simcore sensitivity datasteal decker=street host=average --rules modern --trials 5000")
    expect(bench.page.locator(".panels h3")).to_have_text(["What the player brings", "The host and the job"])

    bench.open(SR3.replace("odds", "rulings").replace("5000", "1000"))
    ruling = bench.page.get_by_role("article", name="What the host rolls against the decker")
    expect(ruling).to_contain_text("The primer, VR2.0 and SR3 roll the Security Value.")
    before, reading = bench.sentence(), ruling.get_by_role("button", name="The rating of the subsystem tested")
    promised = float(re.search(r"(-[0-9.]+) points", reading.inner_text())[1])
    reading.click()
    was, now = (float(figures_in(each)[0][:-1]) for each in (before, bench.sentence()))
    assert now - was == pytest.approx(promised, abs=1.5)  # All three are rounded to a point.


def test_brings_things(bench, tmp_path):
    bench.open(SR3)
    bench.press("Paste your own host")
    assert bench.paste("Paste a host", ANNEX).startswith("Out of date")
    marks = ["– skipped", "– skipped", "✓ read", "✓ read", "? in doubt", "✓ read"]
    expect(bench.page.locator(".lines .mark")).to_have_text(marks)
    expect(bench.control("Line 2, skipped")).to_have_value("It hums behind the <b>loading dock</b>.")
    bench.type("Line 5, in doubt", "8 Killer-8\n")
    bench.type("Tally of the step at 4", "10\n")
    bench.type("Tally of a new step", "2\tTrace 7\n")
    lines = [
        *ANNEX.splitlines()[:3],
        "  2  Trace-7",
        "8 Killer-8",
        " 10  Probe-6  # the doorman",
        ANNEX.splitlines()[5],
    ]
    assert bench.text_of("hosts/ledger-annex.txt").splitlines() == lines
    bench.agrees_with("simcore odds datasteal decker=street host=hosts/ledger-annex.txt --rules sr3 --trials 5000")

    bench.pick("Host", "Easy")  # A preset destroys nothing.
    bench.press("Ledger annex", "Link it behind the others")
    bench.agrees_with("simcore odds datasteal host=easy+hosts/ledger-annex.txt --rules sr3 --trials 5000")
    bench.press("Roll a host")
    bench.agrees_with("simcore odds datasteal host=hosts/average-orange-host.txt --rules sr3 --trials 5000")

    bench.press("Deckers")
    bench.paste("Paste a decker", SHEET)
    expect(bench.page.locator(".lines .mark")).to_have_text([*["✓ read"] * 3, "? in doubt", *["– skipped"] * 2])
    bench.press("Skip this line", "Ask", "Paste your own host")
    bench.type("Paste a host", "Green-6/9/9/9/9/9\n")
    bench.agrees_with("simcore odds datasteal decker=deckers/wren.txt host=Green-6/9/9/9/9/9 --rules sr3 --trials 5000")

    (sheet := tmp_path / "Mab.txt").write_text("base: pro\r\nLogic 7\r\nHacking 7\r\nEdge 3", encoding="utf-16")
    bench.press("Bring")
    bench.control("Open a file…").set_input_files(sheet)
    expect(bench.control("Rules")).to_have_value("modern")
    bench.agrees_with("simcore odds datasteal decker=Mab.txt --rules modern --trials 5000")


def test_changes_rules(bench):
    bench.open(SR3.replace("5000", "1000"))
    bench.press("Change rules")
    bench.type("Find a rule", "tied")
    bench.pick("Who wins a tied System Test", "The host")
    bench.type("Find a rule", "hosts")
    bench.page.locator("summary", has_text="Preset hosts").click()
    bench.type("Average Security", "7\n")
    bench.pick("Pick a rule to replace", "Tally")
    formula = bench.page.locator("#formula-tally")
    formula.fill("points - sucesses")
    expect(formula).to_have_attribute("aria-invalid", "true")
    assert bench.sentence().startswith("Out of date")
    formula.fill("points -")
    bench.button("successes the decker's", exact=False).click()
    bench.sentence()
    bench.control("Pick when a new rule applies").select_option("turn-ends")
    bench.pick("How it changes", "falls by")
    bench.pick("Add a condition", "the turn")
    bench.type("Compared with", "2\n")

    written = re.sub(r"\s", "", bench.text_of("rules/my-sr3.toml"))
    for part in ('ties="host"', "security=7", 'tally="points-successes"', 'if="turn>=2"', 'tally="tally-1"'):
        assert part in written
    bench.agrees_with("simcore odds datasteal decker=street host=average --rules rules/my-sr3.toml --trials 1000")
    text = bench.page.get_by_role("region", name="The rule text")
    for each in json.loads(bench.in_a_terminal("simcore variant show rules/my-sr3.toml --format json"))["changes"]:
        expect(text).to_contain_text(each["new"])
    expect(bench.page.locator(".plot .heatmap-label")).to_have_count(16)
    assert_same_table(
        bench.download("Download CSV").read_text("utf-8-sig"), bench.in_a_terminal(f"{bench.command()} --format csv")
    )


def test_aims(bench):
    bench.open(MODERN)
    bench.press("Aim")
    bench.type("How much", "70\n")
    promised = figures_in(bench.agrees_with(bench.command()))[-1]
    bench.button("Apply", exact=False).click()
    assert figures_in(bench.sentence())[0] == promised

    bench.page.goto(bench.address + "#/tune/datasteal?rules=sr3&targets=success>=99%")
    expect(bench.page.locator(".progress small").first).to_contain_text(" of ")
    expect(bench.page.locator(".progress")).to_contain_text("Best so far: ")
    assert bench.press("Stop").startswith("Unconfirmed, since the search was stopped: ")
    expect(bench.page.get_by_text("This is the best that was found before the stop")).to_be_visible()

    bench.open(MODERN)
    assert "start the search" in bench.press("Aim", "Tune the rules")
    bench.press("Start the search")
    after = bench.page.get_by_role("table", name="The decker does the job").get_by_role("cell").first.inner_text()
    bench.button("Apply", exact=False).first.click()
    assert figures_in(bench.sentence())[0] == after
    assert float(after[:-1]) >= 60
    bench.agrees_with("simcore odds datasteal decker=street host=average --rules rules/my-modern.toml --trials 5000")


def test_keeps_and_passes_on(bench, context):
    bench.open(MODERN)
    bench.press("Bring", "Edit a copy")
    bench.type("Line 1, read", "Rating 5  # mine\n")
    edited = bench.sentence()
    assert bench.press("Undo") != edited
    assert bench.press("Redo", "Ask", "Add to report") == edited
    bench.press("Copy link")
    link = bench.page.evaluate("navigator.clipboard.readText()")
    assert "token" not in link

    bench.page.reload()
    assert bench.sentence() == edited
    other = Bench(context, link, bench.folder)
    assert other.open() == edited
    other.press("Bring")
    bench.press("Bring")
    other.type("Line 1, read", "Rating 6  # theirs\n")
    bench.page.evaluate("addEventListener('focus', (event) => event.stopImmediatePropagation(), true)")
    bench.type("Line 1, read", "Rating 4  # ours\n")
    assert bench.text_of("hosts/my-average.txt").startswith("Rating 6  # theirs")
    assert bench.text_of("hosts/my-average-mine.txt").startswith("Rating 4  # ours")
    other.page.close()

    bench.press("Pass on")
    bench.type("Heading 1", "The <i>annex</i>\n")
    assert 'title = "The <i>annex</i>"' in bench.text_of("my-report.toml")
    if bench.folder:
        assert "The &lt;i&gt;annex&lt;/i&gt;" in bench.download("Build and download the report").read_text("utf-8")
    else:
        expect(bench.page.get_by_text("typeset by the installed simcore")).to_be_visible()
    bench.press("Handout")
    bench.type("Title", "<Night> shift\tMind the dog.\t")
    handout = bench.page.frame_locator("iframe")
    expect(handout.locator("h1")).to_have_text("<Night> shift")
    expect(handout.get_by_text("Mind the dog.")).to_be_visible()
    assert "Mind the dog." in bench.download("Download").read_text("utf-8")


def test_a_restart_loses_nothing(context, tmp_path):
    with serving(tmp_path) as address:
        old = Bench(context, address, tmp_path)
        old.open(MODERN)
        old.press("Pin this answer", "Change rules")
        old.type("Find a rule", "hot sim")
        old.type("Dice added by hot sim", "4")
        kept = old.press("Ask", "Chart across Host Rating")
        deadline = time.monotonic() + PATIENCE / 1000
        while "across" not in "".join(each.read_text("utf-8") for each in tmp_path.glob("latest-question.toml")):
            assert time.monotonic() < deadline, "The question was never written down."
            old.page.wait_for_timeout(50)
    assert old.press("Best play").startswith("Out of date")
    expect(old.page.get_by_role("alert")).to_contain_text("simcore has stopped")
    with serving(tmp_path, "--port", re.search(r":([0-9]+)/", address)[1]) as again:
        new = Bench(context, again, tmp_path)
        assert new.open() == kept
        expect(new.button("Chart across Host Rating")).to_have_attribute("aria-pressed", "true")
        expect(new.page.get_by_role("region", name="Pinned")).to_contain_text("My modern rules")
        assert old.press("Ordinary play") == kept


def test_every_view_fits_a_phone_and_names_its_inputs(served):
    served.page.set_viewport_size({"width": 360, "height": 740})
    for view in ("odds", "replay", "sensitivity", "rulings", "hosts", "deckers", "rules", "report", "files"):
        served.open(MODERN.replace("odds", view).replace("5000", "300"))
        assert served.page.evaluate("document.documentElement.scrollWidth") <= 360, view
        assert not re.search(
            r"- (textbox|combobox|slider|checkbox|button)(:|$)", served.page.locator("body").aria_snapshot(), re.M
        )


def test_a_page_holds_no_more_than_a_saved_result(published):
    assert published.files == ["calm.toml", "kit.toml", "lucky.py", "vault.txt"]
    assert list(published.left_out) == ["broken.txt"]
    text = published.path.read_text("utf-8")
    assert SECRET not in text
    assert str(published.path.parent) not in text
    assert all(each in text for each in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"))


SAME_IN_BOTH = [
    ("odds", "tn-test", {"pool": "2..9", "tn": "4,7"}, {}),
    ("odds", "tn-test", {"pool": "5", "rules.die": "d8"}, {"method": "simulate", "seed": 2**62}),
    ("odds", "lucky.py", {"dice": "2..5"}, {"method": "simulate"}),
    ("odds", "datasteal", {"decker": "kit.toml,rookie", "host": "easy+vault.txt"}, {"rules": "calm.toml"}),
    ("odds", "datasteal", {"host.rating": "3..9"}, {"rules": "modern", "metrics": "turns if success"}),
    ("compare", "datasteal", {"decker": "street,pro"}, {"rules": ["2057", "modern"]}),
    ("sensitivity", "datasteal", {}, {"rules": "sr3"}),
    ("odds", "datasteal", {"decker.active_memory": "400", "tactics.greed": "3"}, {"rules": "sr3"}),
    ("shop", "datasteal", {"tactics.greed": "2"}, {"rules": "modern", "karma": 14, "only": "hacking"}),
]


def assert_same_rows(bench, analysis, scenario, settings, options):
    options = {"trials": 2000} | options
    pairs = [
        f"{name}={each}"
        for name, own in (settings | options).items()
        for each in (own if isinstance(own, list) else [own])
    ]
    ours = b64decode(bench.call("csv", address=f"#/{analysis}/{scenario}?{'&'.join(pairs)}")["data"]).decode(
        "utf-8-sig"
    )
    theirs = csv_text(getattr(simcore, analysis)(scenario, settings, **options).rows)
    assert_same_table(ours, theirs)


def test_a_page_counts_what_the_command_line_counts(offline, published, monkeypatch):
    monkeypatch.chdir(published.path.parent)
    offline.open(MODERN)
    for each in SAME_IN_BOTH:
        assert_same_rows(offline, *each)
    for question in ("#/audit/tn-test", "#/odds/ransack"):
        offline.open(question)
        expect(offline.page.get_by_role("alert")).to_contain_text("needs the installed simcore")


@pytest.mark.slow
def test_so_does_a_whole_page_in_every_scenario(context, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formulas = {"classic": 'target-number = "usual + 1"', "modern": 'decker-pool = "usual + 1"'}
    for era, formula in formulas.items():
        base = "sr3" if era == "classic" else era
        Path(f"{era}.toml").write_text(
            f'base = "{base}"\n[[when]]\nmoment = "turn-starts"\nsay = "Go."\n[replace]\n{formula}'
        )
    Path("gentle.py").write_text(GENTLE)
    bench = Bench(context, simcore.publish(trust="gentle.py").path.resolve().as_uri())
    bench.open(MODERN)
    for scenario in ("datasteal", "tally"):
        assert_same_rows(bench, "odds", scenario, {}, {"rules": "gentle.py"})
    for each in scenarios():
        for rules in (each.default_rules, f"{each.era}.toml"):
            for method in ("auto", "simulate"):
                assert_same_rows(bench, "odds", each.name, {}, {"rules": rules, "method": method, "trials": 20_000})


def test_a_saved_copy_has_the_work_and_shares_no_more(offline, context, published, tmp_path):
    offline.open(SR3)
    offline.press("Bring")
    mine = offline.paste("Paste a host", f"Den\nIt is {SECRET}.\nGreen-7/9/10/11/12/9\n3 Trace-8")
    offline.press("Pass on", "Files")
    copy = offline.download("Save a copy of this page with my work")
    assert SECRET not in copy.read_text("utf-8")
    offline.page.close()

    theirs = Bench(context, copy.as_uri())
    assert theirs.open(SR3.replace("average", "hosts/den.txt")) == mine
    theirs.page.close()
    stranger = Bench(context, Path(shutil.copy(published.path, tmp_path)).as_uri())
    stranger.open(SR3)
    assert not (stranger.files() / "hosts").exists()


def test_a_browser_that_cannot_pause_python_can_still_stop(offline):
    offline.page.add_init_script(
        """const Plain = Worker;
        window.Worker = class extends Plain {
          constructor(address, how) {
            const old = "delete WebAssembly.Suspending; delete WebAssembly.promising;";
            const script = old + atob(address.split(",")[1]);
            super(`data:text/javascript;base64,${btoa(script)}`, how);
          }
        };"""
    )
    quick = offline.open(MODERN)
    offline.page.goto(offline.address + MODERN.replace("5000", "10000000000"))
    expect(offline.page.locator(".progress small")).to_have_text("Sharpening…")
    offline.page.wait_for_function("document.querySelector('progress').value > 0")
    offline.press("Stop")
    assert offline.open(MODERN) == quick


def test_an_old_browser_is_told_so(offline):
    offline.page.add_init_script("delete window.DecompressionStream")
    offline.page.goto(offline.address)
    expect(offline.page.get_by_text("Open the page in a current Chrome")).to_be_visible()


def test_a_target_given_as_a_fraction_is_not_taken_for_a_percentage(served):
    served.open("#/solve/tn-test?vary=pool%3D1..12&targets=success%3E%3D0.6")
    expect(served.page.get_by_label("Target", exact=True)).to_have_value("success>=0.6")


def test_the_answer_is_framed_in_a_heat_map(served):
    served.open("#/solve/tn-test?vary=pool%3D1..8&vary=tn%3D9..4&targets=success%3E%3D60%25")
    expect(served.page.locator(".shapelayer path[style*='stroke-width: 4']")).to_have_count(1)
