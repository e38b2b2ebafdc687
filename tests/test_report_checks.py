"""Claims under every reading, changes that are rulesets, whose rule a finding concerns, and a report's first screen."""

import re
from fnmatch import fnmatchcase

import pytest
from support import all_text_in, estimates

import simcore
from simcore.book import rejudging
from simcore.book.chapters import compose
from simcore.engine.declare.ruleset import built_in
from simcore.engine.declare.sweep import dotted
from simcore.house_rules.places import seams_of
from simcore.reporting import links, setting_text
from simcore.reporting.blocks import Chart, Command, Heading, Lead, Note, Prose, Table, Verdict
from simcore.reporting.rule_text import show_variant
from simcore.support.errors import BadInput
from simcore.support.files import key
from simcore.workbench.editors.reports import address_of

TEST = """
[[section]]
name = "test"
scenario = "system-test"
settings = { pool = "4,6" }
chart = "none"
"""
# All that a System Test under 2057 rests on, listed by hand.
READINGS = [("host_dice", "security"), ("subsystem_opposes", False), ("ties", "decker"), ("ties", "decker-always")]
CHANGE = """
[[section]]
title = "Ask 8 hits"
change = "fix.toml"
whose = "source"
place = "Host Creation, on refactoring"
scenario = "refactor"
metrics = "success"
settings = { candidate = "pure", pool = 16 }
chart = "none"
"""
LEADING = f"""{CHANGE}rank = 2
finding = "From {{success rules=before play=ordinary}} to {{success rules=after play=best}}."
[[section.claim]]
text = "It helps."
test = "{{success rules=after}} > {{success rules=before}}"
"""
FILES = {
    "fix.toml": 'base = "modern"\n[candidates]\npure = { difficulty = 8 }',
    "other.toml": 'base = "modern"\n[candidates]\npure = { difficulty = 7 }',
    "nothing.toml": 'base = "modern"',
    "book.toml": 'base = "modern"\n[rulings]\nlimits = "on"',
    "ours.toml": 'base = "modern"\n[rulings]\nrefactor_hours = 9',
    "ties.toml": 'base = "sr3"\n[rulings]\nties = "host"',
    "ties-2057.toml": 'base = "2057"\n[rulings]\nties = "decker"',
}


@pytest.fixture
def write(tmp_path):
    def written(text):
        for name, own in (FILES | {"study.toml": text}).items():
            (tmp_path / name).write_text(own, encoding="utf-8")
        return tmp_path / "study.toml"

    return written


@pytest.fixture
def build(write):
    return lambda text: compose([write(text)], {})


@pytest.fixture
def rejudged(monkeypatch):
    """Gains what becomes of each claim."""
    found, original = [], rejudging.Rejudge.claim
    monkeypatch.setattr(rejudging.Rejudge, "claim", lambda *given: found.append(original(*given)) or found[-1])
    return found


def claim(test):
    return f'[[section.claim]]\ntext = "So it is."\ntest = "{test}"\nevery_reading = true\n'


def blocks_of(document, kind):
    return [block for _, _, part in document.outline() for block in part.blocks if isinstance(block, kind)]


def verdicts_of(found):
    return {(each.path.removeprefix("rules."), each.value): own for each, own in found.verdicts.items()}


def chance(pool, ruling=None, value=None, rules="2057"):
    settings = {"pool": pool} | ({f"rules.{ruling}": value} if ruling else {})
    return estimates("system-test", settings, rules=rules, metrics="success", method="exact")["success"]


@pytest.mark.parametrize("options", ["", 'method = "simulate"\ntrials = 20_000\n'])
@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("{success pool=6} < 57%", lambda of: of(6) < 0.57),
        ("{success pool=6} > 57%", lambda of: of(6) > 0.57),
        ("{success} < 57%", lambda of: max(of(4), of(6)) < 0.57),
        ("{lowest success} > 20%", lambda of: min(of(4), of(6)) > 0.2),
        ("{success pool=6} > 1.4 * {success pool=4}", lambda of: of(6) > 1.4 * of(4)),
    ],
)
def test_a_claim_is_judged_as_asking_under_each_reading_would(build, rejudged, options, test, holds):
    (verdict,) = blocks_of(build(options + TEST + claim(test)), Verdict)
    expected = {each: holds(lambda pool, each=each: chance(pool, *each)) == holds(chance) for each in READINGS}
    assert verdict.holds == holds(chance)
    assert verdicts_of(rejudged[0]) == expected
    assert verdict.is_firm == all(expected.values())


def test_a_verdict_names_what_overturns_it_in_plain_words(build):
    document = build(TEST + claim("{success pool=6} < 60%") + claim("{success} > 1%"))
    shaken, firm = blocks_of(document, Verdict)
    assert links.unlinked(shaken.readings) == (
        "This verdict holds under 1 of 4 other readings of the rules. It is overturned by 3: The subsystem's roll also "
        "opposes the decker (No); and Who wins a tied System Test (The decker, with at least one success / The decker, "
        "even at 0 to 0)."
    )
    assert "(#classic.ties)" in shaken.readings
    assert links.broken(document) == []
    assert firm.readings == "This verdict holds under all 4 other readings of the rules."


def test_a_reading_that_the_trials_cannot_settle_is_named_as_such(build, rejudged):
    bound = 100 * chance(6, "ties", "decker")
    document = build(f'method = "simulate"\ntrials = 3000\n{TEST}{claim(f"{{success pool=6}} < {bound:.3f}%")}')
    assert verdicts_of(rejudged[0])["ties", "decker"] is None
    assert "too close to call" in blocks_of(document, Verdict)[0].readings


def test_only_open_readings_get_more_trials(build, rejudged):
    build(f'method = "simulate"\ntrials = 100_000\n{TEST}{claim("{success pool=6} > 1%")}')
    assert rejudged[0].played == rejudging.FIRST_TRIALS * (1 + len(READINGS))


def test_a_case_that_no_trial_has_reached_yet_keeps_a_reading_open(build, rejudged):
    """Against twice the rating, a pool of 9 seldom ransacks the host, and takes far longer when it does."""
    settings = {"pool": 9, "host.rating": 6, "patrol": False, "rules.ransack_opposition": "twice-rating"}
    assert estimates("ransack", settings, metrics="success", trials=256, method="simulate")["success"] == 0
    section = '[[section]]\nscenario = "ransack"\nmetrics = "actions if success"\nchart = "none"\n'
    section += 'settings = { pool = "9,40", host.rating = 6, patrol = false }\n'
    build('method = "simulate"\ntrials = 20_000\n' + section + claim('{\\"actions if success\\"} < 10'))
    assert verdicts_of(rejudged[0])["ransack_opposition", "twice-rating"] is False


def test_readings_reach_figures_from_other_sections_and_comparisons(build, rejudged):
    compared = '[[section]]\nanalysis = "compare"\nscenario = "system-test"\nvary = { pool = [4, 6] }\nchart = "none"\n'
    tests = claim("{change in success} > 13%") + claim("{test:success pool=6} - {success pool=4} > 13%")
    build(compared + tests + TEST)
    expected = {each: chance(6, *each) - chance(4, *each) > 0.13 for each in READINGS}
    assert set(expected.values()) == {True, False}
    assert list(map(verdicts_of, rejudged)) == [expected, expected]


def test_a_ruling_that_a_claim_is_about_stays_as_it_is_set(build, rejudged):
    swept = TEST.replace('pool = "4,6"', 'rules.ties = "host,decker"')
    document = build(swept + claim("{success rules.ties=decker} >= {success rules.ties=host}"))
    assert [ruling for ruling, _ in verdicts_of(rejudged[0])] == ["host_dice", "subsystem_opposes"]
    assert "Left as this claim sets them: Who wins a tied System Test." in "".join(
        each.text for each in blocks_of(document, Note)
    )


def test_each_ruleset_takes_the_readings_that_it_lacks(build, rejudged):
    both = TEST.replace('settings = { pool = "4,6" }', 'rules = ["2057", "sr3"]\nsettings = { pool = 6 }')
    build(both + claim("{success rules=sr3} > {success rules=2057} + 15%"))
    found = verdicts_of(rejudged[0])
    assert {("ties", "host"), ("ties", "decker"), ("host_dice", "subsystem")} <= found.keys()
    for (ruling, value), stands in found.items():
        assert stands == (chance(6, ruling, value, "sr3") > chance(6, ruling, value) + 0.15), ruling


def test_best_play_adapts_before_a_reading_overturns_a_claim(build, rejudged):
    """Second Chance is best as things stand. Under limits it cannot pass, and Push the Limit can."""
    settings = {"candidate": "pure", "pool": 16, "rules.limits": "on"}
    held = estimates("refactor", settings | {"edge_use": "second-chance"})["success"]
    best = estimates("refactor", settings, play="best")["success"]
    assert held < 0.05 < best
    section = '[[section]]\nscenario = "refactor"\nplay = "best"\nsettings = { candidate = "pure", pool = 16 }\n'
    document = build(f'{section}chart = "none"\n{claim("{success} > 5%")}')
    assert verdicts_of(rejudged[0])["limits", "on"] is True
    assert rejudged[0].numbers[next(iter(rejudged[0].verdicts))][0][0].value == pytest.approx(best)
    assert any("may have been missed" in each.text for each in blocks_of(document, Note))


def test_a_change_is_worded_and_played_from_one_ruleset(build, tmp_path):
    document = build(LEADING)
    (told,) = show_variant(tmp_path / "fix.toml").changes
    rule = blocks_of(document, Table)[0]
    assert (told.old, told.new) == ("10.", "8.")
    assert (rule.kind, rule.rows) == ("rule change", [[told.title, "10", "8"]])
    table = document.chapters[0].sections[0].data[0].table
    for row in table.itertuples():
        rules = "modern" if row.rules == "modern" else tmp_path / "fix.toml"
        asked = estimates("refactor", {"candidate": "pure", "pool": 16}, rules=rules, play=row.play)
        assert row.estimate == pytest.approx(asked["success"])
    assert len(table) == 4
    assert blocks_of(document, Lead)[0].text == f"From {table.estimate[0]:.1%} to {table.estimate[3]:.1%}."


def test_a_change_with_nothing_to_choose_is_played_once(build):
    section = TEST + 'change = "ties.toml"\nwhose = "source"\nplace = "The primer"\n'
    document = build(f'{section}finding = "{{success rules=after play=best pool=6}}"')
    assert blocks_of(document, Lead)[0].text == f"{chance(6, 'ties', 'host', 'sr3'):.1%}"
    assert "play" not in document.chapters[0].sections[0].data[0].table
    assert any("nothing to choose" in each.text for each in blocks_of(document, Note))


OTHER = '[[section]]\nname = "other"\nscenario = "refactor"\nchart = "none"\n'
QUOTING = f'{CHANGE}finding = "{{other:success}}"\n{OTHER}'
SOURCE = 'whose = "source"\nplace = "The page"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CHANGE + 'rules = "modern"', "'rules' cannot stand beside 'change'"),
        (CHANGE + 'play = "best"', "'play' cannot stand beside 'change'"),
        (CHANGE.replace("pool = 16", 'rules.limits = "on"'), "With rules.limits set here, the figures would not be"),
        (CHANGE.replace("fix.toml", "nothing.toml"), "nothing.toml changes no rule"),
        (CHANGE.replace("fix.toml", "fix.py"), "fix.py is Python"),
        (CHANGE.replace('"pure"', '"control"'), "fix makes no difference to refactor"),
        (QUOTING + 'rules = "other.toml"', "recommends fix, but {other:success} comes from other rules: other."),
        (QUOTING + 'settings = { rules.limits = "on" }', "comes from other rules: its section sets rules.limits"),
        (CHANGE.replace('whose = "source"', ""), "With 'change', say whose rule it is"),
        (re.sub("place = .*", "", CHANGE), "A source's rule needs its place"),
        (CHANGE.replace('"source"', '"mine"'), "Unknown value of whose 'mine'"),
        (CHANGE.replace("fix.toml", "book.toml"), "(rules.limits), which under modern is a published book's rule"),
        (CHANGE.replace("fix.toml", "ours.toml"), "is simcore's assumption. Host Creation makes it a single roll"),
        (TEST + SOURCE + 'change = "ties-2057.toml"', "(rules.ties), which under 2057 is a published book's rule"),
        (TEST + SOURCE + 'concerns = "deck_modes"', "concerns “Which deck modes there are”"),
        (TEST + SOURCE + 'concerns = "host_dise"', "Did you mean 'rules.host_dice'"),
        (TEST.replace('pool = "4,6"', 'rules.subsystem_opposes = "yes,no"') + SOURCE, 'Write whose = "ours", or name'),
        (LEADING.replace('"source"', '"book"'), """Only a source's rule can lead, but here whose = "book"."""),
        (TEST + 'whose = "ours"\nheadline = true', "Leave out 'headline'"),
        (TEST + SOURCE + "headline = true", "needs a claim that is judged under every reading. Add a"),
        (LEADING + "every_reading = false", "Leave out every_reading = false from the first"),
        (TEST + "rank = 1", "A rank is for a change"),
        (LEADING.replace("rank = 2", "rank = 6"), "A report opens with changes 1 to 5"),
        (CHANGE + "rank = 1", "needs a title, which is its heading, and a finding"),
        (LEADING * 2, "section 2: Only one section can have rank = 2"),
        (TEST + "opening = true", 'Leave out chart = "none"'),
        ('[[section]]\nanalysis = "sensitivity"\nscenario = "ransack"\n' + claim("{success} > 0"), "since sensitivity"),
    ],
)
def test_what_could_mislead_is_refused(build, text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        build(text)


@pytest.mark.parametrize("other", ['rules = "fix.toml"', 'rules = "sr5-book"', ""])
def test_a_change_may_quote_itself_and_the_built_in_rules(build, other):
    assert blocks_of(build(QUOTING + other), Lead)[0].text.endswith("%")


def test_a_headline_from_an_older_file_builds_with_a_warning(build, capsys):
    doubts = '[[section]]\nanalysis = "sensitivity"\nscenario = "system-test"\nchart = "none"\nheadline = true\n'
    document = build(f'{TEST}headline = true\n{doubts}[[section.claim]]\ntext = "Yes."\ntest = "{{success}} > 0"')
    assert sum(isinstance(each, Lead) for each in document.blocks) == 2
    assert 'not fully checked. Give it whose = "source" and its place, and a claim.' in capsys.readouterr().err


@pytest.mark.parametrize("rules", ["2057", "sr3", "modern"])
def test_the_lists_of_whose_rules_name_real_ones(rules):
    ruleset = built_in(rules)
    lists = setting_text._written(ruleset.era)["whose"]
    names = [f"{key(name)}." for name in (*dict(dotted(ruleset.values)), *seams_of(ruleset.era))]
    sources = [*lists["source"], *lists.get("source_under", {}).get(rules, [])]
    for pattern in [*sources, *lists["ours"]]:
        assert any(fnmatchcase(name, f"{key(pattern)}.*") for name in names), pattern
    assert {setting_text.whose_rule(ruleset, f"rules.{each}") for each in sources if "*" not in each} == {"source"}


FIRST_SCREEN = (
    'title = "Our rules"\n'
    + TEST.replace('chart = "none"', 'opening = true\nfinding = "Dice help. Six have {success pool=6}."')
    + LEADING
    + LEADING.replace("rank = 2", "rank = 1").replace("Ask 8 hits", "Ask <7> *hits*").replace("fix.toml", "other.toml")
)


def test_the_first_screen_is_a_chart_and_ranked_changes(build, capsys):
    chart, story, title, *changes = build(FIRST_SCREEN).blocks
    assert isinstance(chart, Chart)
    assert chart.title == "Dice help."
    assert story.text.startswith(f"Six have {chance(6):.1%}.")
    assert title == Heading("What to change")
    assert list(map(type, changes[:10])) == [Heading, Table, Prose, Verdict, Note] * 2
    assert [changes[0], changes[5]] == [Heading("Ask <7> *hits*", 1, "c1-3"), Heading("Ask 8 hits", 2, "c1-2")]
    assert changes[1].rows[0][1:] == ["10", "7"]
    assert "Whether limits cap hits" in changes[3].readings
    assert "section 2 leads the report, but see its verdict. Confirmed: It helps." in capsys.readouterr().err
    assert changes[4].text.startswith("The source's own rule: Host Creation, on refactoring.")


@pytest.mark.parametrize(
    ("format", "heading"),
    [
        ("html", "Ask &lt;7&gt; *hits*"),
        ("md", r"### 1. Ask \<7> \*hits\*"),
        ("pdf", "Ask <7> *hits*"),
        ("xlsx", "1. Ask &lt;7&gt; *hits*"),
    ],
)
def test_every_format_has_the_changes_the_cards_and_no_names_to_type(write, tmp_path, format, heading):
    text = all_text_in(simcore.report(write(FIRST_SCREEN), out=tmp_path / "out", format=format))
    words = " ".join(text.split())
    for each in (heading, "Pure, Difficulty", "It is overturned by", "Average host (2057)", "Orange-8"):
        assert each in words
    assert "simcore report" not in words
    assert format in ("html", "xlsx") or "subsystem_opposes" not in re.sub(r'#[\w.]+|id="[^"]+"', "", words)


def test_a_report_with_a_change_runs_again_from_its_page_alone(write, tmp_path):
    page = simcore.report(write(LEADING), out=tmp_path / "out")
    (tmp_path / "fix.toml").unlink()
    again = all_text_in(simcore.report(page, out=tmp_path / "again", format="md"))
    assert "| Kinds of Node Candidate: Pure, Difficulty | 10 | 8 |" in again


def test_the_workbench_opens_a_change_under_its_ruleset():
    section = {"change": "fix.toml", "scenario": "refactor"}
    assert address_of(section, {"rules": "sr5-book"}, ".").every("rules") == ["fix.toml"]


def test_a_reader_is_never_told_what_to_type(build):
    run = '[[section]]\nscenario = "datasteal"\nchart = "none"\nrules = "{}"\n'
    sections = [run.format("2057"), run.format("modern") + 'settings = { rules.limits = "on" }\n']
    sections += ['[[section]]\nanalysis = "audit"\nscenario = "system-test"\nchart = "none"\n']
    document = build("trials = 300\n" + "".join(sections))
    text = links.unlinked(" ".join(each.text for each in blocks_of(document, Note | Prose | Lead)))
    assert not blocks_of(document, Command)
    assert not re.search(r"simcore [a-z]+ [a-z]+ --|--[a-z]|Set decker|= fixes|Try \"|Ask for|rules\.[a-z]", text)
    assert "“Whether limits cap hits” (Yes, as in SR5)" in text
    cards = [each.title for each in blocks_of(document, Table) if each.kind == "card"]
    assert cards[:2] == ["Street decker (2057)", "Street decker (Modern)"]


def test_a_whole_run_leads_with_getting_away_untraced(build):
    document = build('trials = 2000\n[[section]]\nscenario = "datasteal"\nmetrics = "success"\nchart = "none"')
    (untraced,) = estimates("datasteal", metrics="success and not traced", trials=2000).values()
    said = re.search(r"; they do so untraced ([\d.]+)% of the time\.$", blocks_of(document, Lead)[0].text)
    assert float(said[1]) == pytest.approx(100 * untraced, abs=0.5)


def test_a_finding_quotes_the_best_basket(build):
    asked = {"rules": "modern", "nuyen": 100, "trials": 1000}
    section = "".join(f"{name} = {value!r}\n" for name, value in asked.items())
    section += 'settings = { decker = "rookie" }\nfinding = "{items}|{nuyen}|{success}|{success buy=none}"'
    document = build(f'[[section]]\nanalysis = "shop"\nscenario = "ransack"\nchart = "none"\n{section}')
    table = simcore.shop("ransack", {"decker": "rookie"}, **asked).table.query("metric == 'success'")
    items, nuyen, best, before = blocks_of(document, Lead)[0].text.split("|")
    assert (items.lower(), int(nuyen)) == (table["items"].iloc[0].lower(), table["nuyen"].iloc[0])
    assert float(best[:-1]) == pytest.approx(100 * table["estimate"].iloc[0], abs=0.5)
    assert float(before[:-1]) == pytest.approx(100 * table.query("buy == 'none'")["estimate"].item(), abs=0.5)
    assert best != before


def test_an_opening_with_controls_and_a_title_keeps_its_whole_finding(tmp_path):
    (study := tmp_path / "study.toml").write_text("""[[section]]
title = "Pick a pool"
opening = true
scenario = "hit-test"
metrics = "success"
settings = { pool = "4,6,8", threshold = "1,2" }
controls = { pool = 6 }
finding = "More dice help. Six have {success pool=6 threshold=2}."
""")
    text = simcore.report(study, out=tmp_path, format="md").read_text(encoding="utf-8")
    assert "More dice help." in text.partition("Six have")[0]
