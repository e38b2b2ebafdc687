"""What experiments say of their results (figures, claims, bands), their charts, and the Balance Book."""

import warnings

import pytest
from pictures import clashes, texts_in

import simcore
from simcore.analyses import experiment
from simcore.book.chapters import compose
from simcore.engine.choose import best_play
from simcore.reporting import links
from simcore.reporting.blocks import Chart, Lead, Note, Playable, Table, Transcript, Verdict
from simcore.reporting.drawing.figures import draw
from simcore.reporting.drawing.files import encoded

# With TN 4 each die is a coin, so one to three dice succeed 50%, 75% and 87.5% of the time.
COINS = """
[[section]]
name = "coins"
scenario = "tn-test"
settings = { pool = "1..3", tn = "4,6,7" }
chart = "none"
"""
FEW = 'method = "simulate"\ntrials = 200\n'


@pytest.fixture
def build(tmp_path):
    def composed(*texts, **overrides):
        files = [tmp_path / f"study{number}.toml" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        return compose(files, overrides)

    return composed


def blocks_of(document, kind):
    every = [block for chapter in document.chapters for section in chapter.sections for block in section.blocks]
    return [block for block in every if isinstance(block, kind)]


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        ("{success pool=2 tn=4}", "75.0%"),
        ("{successes pool=3 tn=4}", "1.5"),
        ("{successes>=2 pool=2 tn=4}", "25.0%"),
        ("{success tn=4}", "50.0% to 87.5%"),
        ("{coins:success tn=4 pool=1..2}", "50.0% to 75.0%"),
        ("{lowest success}", "16.7%"),
        ("{pool with highest success}", "3"),
        ("{tn with lowest success pool=1}", "6 or 7"),
        ("{first pool with success >= 75% tn=4}", "2"),
        ("{last pool with success < 80% tn=4}", "2"),
        ("{first pool with success > 90% tn=4}", "none of those tried"),
        ("{first pool with success = 75% tn=4}", "2"),
        ("{first pool with success == 75% tn=4}", "2"),
        ("{{success}}", "{success}"),
    ],
)
def test_figures_are_looked_up(build, figure, expected):
    assert blocks_of(build(f'{COINS}finding = "{figure}"'), Lead)[0].text == expected


def test_a_difference_is_quoted_from_a_comparison(build):
    document = build(
        '[[section]]\nanalysis = "compare"\nscenario = "tn-test"\nsettings = { tn = 4 }\nvary = { pool = [1, 2, 3] }\n'
        'chart = "none"\nfinding = "{lowest change in success}"'
    )
    assert blocks_of(document, Lead)[0].text == "+25.00 points"


@pytest.mark.parametrize(
    ("options", "test", "word"),
    [
        ("", '"{success tn=4} > {success tn=6}"', "Confirmed"),
        ("", '"{success tn=4} > {success tn=6 pool=3} + 10%"', "Refuted"),
        ("", '"{success tn=7} >= {success tn=6}"', "Confirmed"),
        ("", '"{success tn=7} < {success tn=6}"', "Refuted"),
        ("", '"abs({success tn=6 pool=1} - {success tn=4 pool=1}) > 30%"', "Confirmed"),
        ("", '"{lowest success} > 0.19 * {highest success}"', "Confirmed"),
        ("", '"{lowest success} > 0.191 * {highest success}"', "Refuted"),
        ("", '["{success} > 0", "{success} > 50%"]', "Partly true"),
        ("", '"{success pool=1 tn=4} >= 50%"', "Confirmed"),
        (FEW, '"{success pool=1 tn=4} >= 50%"', "Cannot tell"),
        (FEW, '"-2 * {success pool=1 tn=4} < -100%"', "Cannot tell"),
        (FEW, '"{success pool=1 tn=4} >= 30%"', "Confirmed"),
        (FEW, '"{success tn=4} >= 75%"', "Refuted"),
    ],
)
def test_a_verdict_respects_the_intervals(build, options, test, word):
    document = build(f'{options}{COINS}[[section.claim]]\ntext = "It is so."\ntest = {test}')
    assert [each.word for each in blocks_of(document, Verdict)] == [word]
    assert document.blocks[0].rows == [["It is so.", word, "[tn-test](#c1-1)"]]
    assert document.misses == []


@pytest.mark.parametrize(
    ("options", "band", "word"),
    [
        ("", 'at = { pool = 2, tn = 4 }\nlow = "60%"\nhigh = "80%"', "Met"),
        ("", 'at = { tn = 4 }\nlow = "60%"', "Missed"),
        ("", 'metric = "successes"\nhigh = 1.5', "Met"),
        ("", 'metric = "successes >= 2"\nat = { pool = [2, 3] }\nhigh = "40%"', "Missed"),
        (FEW, 'at = { pool = 2, tn = 4 }\nlow = "75%"', "Cannot tell"),
    ],
)
def test_only_a_missed_band_is_a_miss(build, options, band, word):
    document = build(f"{options}{COINS}[[section.band]]\n{band}")
    assert [each.word for each in blocks_of(document, Verdict)] == [word]
    assert len(document.misses) == (word == "Missed")


@pytest.mark.parametrize(("end", "fails"), [("high = 3", True), ("low = 1", False)])
def test_a_band_that_the_trials_cannot_bound_fails_a_check(build, end, fails):
    band = f'[[section.band]]\nmetric = "successes.p99"\nat = {{ pool = 2, tn = 4 }}\n{end}'
    document = build(f'method = "simulate"\ntrials = 100\n{COINS}{band}')
    assert [each.word for each in blocks_of(document, Verdict)] == ["Cannot tell" if fails else "Met"]
    assert len(document.misses) == fails


def test_a_band_that_the_rules_forbid_is_missed(build):
    document = build(
        '[[section]]\nscenario = "node-search"\nchart = "none"\nsettings = { candidate = "pure", depth = "3,5" }\n'
        '[[section.band]]\nat = { depth = 3 }\nlow = "1%"',
        trials=100,
    )
    assert document.misses == ["node-search: Success at depth=3 (target: at least 1%). It is n/a."]


def test_a_changed_rule_changes_the_books_text(tmp_path):
    (chapter,) = [path for path in experiment.bundled() if "creation" in path.name]
    (own,) = [each for each in chapter.read_text(encoding="utf-8").split("[[section]]") if '"paradigm"' in each]
    own = own.replace('chart = "none"', 'rules = "mine.toml"').replace("Seldom at depth 5, which every host needs.", "")
    (tmp_path / "own.toml").write_text(f"[[section]]{own}", encoding="utf-8")
    said = []
    for hit_on in (5, 3):
        (tmp_path / "mine.toml").write_text(f'base = "modern"\n[numbers]\nhit_on = {hit_on}')
        document = compose([tmp_path / "own.toml"], {})
        title = blocks_of(document, Chart)[0].title
        said.append((blocks_of(document, Verdict)[0].word, blocks_of(document, Lead)[0].text, title))
    assert [word for word, _, _ in said] == ["Confirmed", "Refuted"]
    five_hits = (2 / 3) ** 6 + 6 / 3 * (2 / 3) ** 5
    assert [[f"{five_hits:.1%}" in text for text in texts] for _, *texts in said] == [[False, False], [True, True]]


def test_a_cover_opens_the_report_and_later_files_quote_earlier_ones(build):
    later = '[[section]]\ntitle = "So"\nheadline = true\nfinding = "At best {highest coins:success}."'
    document = build('title = "Ours"\ntext = "Hello {there}."', COINS, later)
    assert (document.title, len(document.chapters)) == ("Ours", 2)
    assert [block.text for block in document.blocks[:2]] == ["Hello {there}.", "At best 87.5%. [So](#c2-1)"]


def test_a_replay_section_tells_the_same_trial_as_the_command(build):
    section = '[[section]]\nanalysis = "replay"\nscenario = "tn-test"\nwhere = "successes>={}"\n'
    document = build(section.format(6) + section.format(7) + "trials = 100", trials=1)
    assert [each.text for each in blocks_of(document, Transcript)] == [
        str(simcore.replay("tn-test", where="successes>=6"))
    ]
    assert blocks_of(document, Lead)[1].text == "No trial can have successes>=7, however the dice fall."
    finding, nothing = blocks_of(build(section.format(7) + 'trials = 100\nfinding = "It is rare."'), Lead)
    assert (finding.text, nothing.text[:17]) == ("It is rare.", "No trial can have")


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ('finding = "{sucess}"', "Did you mean 'success'"),
        ('finding = "{success pol=1}"', "Did you mean 'pool'"),
        ('finding = "{success pool=9}"', "Unknown value of pool '9'"),
        ('finding = "{success please}"', "is not a figure"),
        ('finding = "{success.__class__}"', "out of place"),
        ('finding = "{coin:success}"', "Did you mean 'coins'"),
        ('finding = "{change in success}"', "go with compare"),
        ('finding = "{first pool with success > 1%}"', "more than pool varies"),
        ('finding = "{first pool with success != 75% tn=4}"', "is not a figure"),
        ('finding = "{first pool with success <> 75% tn=4}"', "is not a figure"),
        ('growing = "pool"', "growing needs one list"),
        ('[[section.claim]]\ntext = "x"\ntest = "{success}"', "is not a test"),
        ('[[section.claim]]\ntext = "x"\ntest = "{success} < 9 ** 9 ** 9"', "is not a test"),
        ('[[section.claim]]\ntext = "x"\ntest = "{success} < len(dir())"', "is not a test"),
        ('[[section.claim]]\ntext = "x"\ntest = "{success pool=1,2} < {success pool=2,3}"', "different lists of pool"),
        ("[[section.band]]\nlow = 60", "Write 60%"),
        ('[[section.band]]\nmetric = "successes"\nlow = "60%"', "not a chance"),
        ('[[section.band]]\nlow = "80%"\nhigh = "60%"', "Swap them"),
        ("[[section.band]]\ntext = 'x'", "needs low, high or both"),
    ],
)
def test_a_slip_names_its_file_and_section(build, addition, message):
    with pytest.raises(simcore.BadInput, match=rf"study0\.toml, section 1.*{message}"):
        build(COINS + addition)


def test_a_tally_over_time_marks_the_hosts_own_steps(build, tmp_path):
    (tmp_path / "mine.txt").write_text("Orange-6/5/6/5/7/6\n3 Probe-4\n4 Killer-6, Passive Alert\n30 Shutdown")
    section = (
        '[[section]]\nscenario = "tally"\nmetrics = ["tally.p5", "tally.median", "tally.p95"]\ngrowing = "subsystems"\n'
        'settings = { host = "mine.txt", subsystems = "access+index+files" }\nmarks = "host.sheaf"'
    )
    (chart,) = blocks_of(build(FEW + section), Chart)
    (panel,) = chart.panels
    assert panel.x.names == ["1", "2", "3"]
    assert [guide.at for guide in panel.guides] == [3, 4, 30]
    figure = draw(chart)
    assert "Passive Alert" in figure.axes[0].texts[1].get_text()
    assert figure.axes[0].get_ylim()[1] > 30
    assert not clashes(figure)
    for path, message in (("host.__class__", "Unknown setting"), ("host.color", "needs one list of steps")):
        with pytest.raises(simcore.BadInput, match=message):
            build(FEW + section.replace("host.sheaf", path))


def test_stacked_outcomes_show_the_tables_shares():
    result = simcore.odds("log-trace", {"pool": "6,12"}, metrics="information")
    bars = result.plot().axes[0].containers
    shares = result.table.groupby("metric", sort=False)["estimate"].agg(list).tolist()
    assert [[bar.get_width() for bar in own] for own in bars] == [pytest.approx(own) for own in shares]
    assert [bar.get_x() + bar.get_width() for bar in bars[-1]] == pytest.approx([1, 1])


def test_small_print_folds_away_and_warnings_stay_in_sight(build):
    study = '[[section]]\nscenario = "datasteal"\nrules = ["2057", "modern"]\nchart = "none"\ntrials = 500\n'
    notes = blocks_of(build(study + 'settings = { host = "hard", rules.turn_cap = 2 }'), Note)
    shown, folded = (
        " ".join(each.text for each in notes if each.fold == fold) for fold in ("", "Assumptions and method")
    )
    for words in ("Simulated: 500 trials", "Assumed: the host's IC", "Karma Pool is an", "no sheaf", "Across eras"):
        assert words in folded
        assert words not in shown
    assert "Most trials fail" in shown
    assert "at the turn cap" in shown


def test_a_table_of_answers_has_no_empty_column(build):
    study = 'analysis = "solve"\nscenario = "tn-test"\nsettings = { tn = "4,5" }\nvary = { pool = "1..9" }\n'
    table = blocks_of(build(f'[[section]]\n{study}targets = "success>=70%"\nchart = "none"'), Table)[0]
    assert table.header == ["Target number", "Dice pool", "success"]


@pytest.mark.parametrize(
    ("scenario", "asked"),
    [("system-test", {"settings": {"pool": 12}}), ("datasteal", {"rules": "modern", "rulings": True})],
)
def test_a_tornado_holds_its_labels_and_wastes_no_width(scenario, asked):
    figure = simcore.sensitivity(scenario, **asked, trials=2000).plot()
    assert not clashes(figure)
    margins = []  # The player's panel and the host's share a scale, so the widest bar of either fills it.
    for axes in figure.axes:
        boxes = [each.get_window_extent() for each in axes.texts]
        own = min(each.x0 for each in boxes) - axes.bbox.x0, axes.bbox.x1 - max(each.x1 for each in boxes)
        margins.append([each / axes.bbox.width for each in own])
    assert all(0 < min(side) < 0.1 for side in zip(*margins, strict=True))


def test_labels_stay_text_without_warnings(build):
    labels = 'labels = { pool = "$5 or $6", 4 = "Café 影", 6 = "_six" }\n'
    (chart,) = blocks_of(build(labels + COINS.replace('"none"', '"curves"\nmetrics = "success"')), Chart)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        figure = draw(chart)
        svg, png = (encoded(figure, format) for format in ("svg", "png"))
    assert png.startswith(b"\x89PNG")
    assert all(label in svg.decode() for label in ("$5 or $6", "Café 影"))
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["Café 影", "_six", "7"]


def test_many_rulesets_share_the_columns_of_those_that_they_build_on(build, tmp_path):
    (tmp_path / "kind.toml").write_text('base = "2057"\n[rulings]\nties = "decker"')
    (tmp_path / "same.toml").write_text('base = "sr3"')
    section = '[[section]]\nscenario = "system-test"\nchart = "none"\nrules = {}\n'
    document = build(section.format(["2057", "kind.toml"]) + section.format(["sr3", "same.toml"]))
    (table,) = [each for each in blocks_of(document, Table) if each.title == "Rulings of the classic era"]
    assert table.header == ["ruling", "2057", "SR3", "where it comes from"]
    decker = "The decker, with at least one success"
    rows = {name: values for name, *values, _ in table.rows}
    assert rows["Who wins a tied System Test"] == [f"The host; kind: {decker}", decker]
    assert rows["What the host rolls against the decker"] == [
        "The rating of the subsystem tested",
        "Its Security Value",
    ]


def test_a_ruling_that_is_a_list_does_not_read_as_a_sum(build):
    section = '[[section]]\nscenario = "attack"\nchart = "none"\nrules = "{}"\n'
    document = build(section.format("2057") + section.format("sr3"))
    (table,) = [each for each in blocks_of(document, Table) if each.title == "Rulings of the classic era"]
    rows = {name: values for name, *values, _ in table.rows}
    assert rows["Boxes for Light to Deadly damage"] == ["1, 2, 3, 6", "1, 3, 6, 10"]


def test_the_whole_book(monkeypatch):
    monkeypatch.setattr(best_play, "SEARCH_TRIALS", 4000)
    book = compose([], {"trials": 2000})
    (verdicts,) = [block for block in book.blocks if isinstance(block, Table) and block.title == "Verdicts"]
    claims = [
        claim
        for path in experiment.bundled()
        for each in experiment.read_experiment(path).section
        for claim in each.claim
    ]
    assert len(verdicts.rows) == sum(not each.is_question for each in claims)
    assert [sum(isinstance(block, kind) for block in book.blocks) for kind in (Chart, Verdict)] == [1, 5]
    assert len(blocks_of(book, Transcript)) == 1
    assert not any("{" in block.text or "n/a" in block.text for block in blocks_of(book, Lead | Verdict))
    charts = blocks_of(book, Chart)
    assert len(charts) >= 10
    phones = [draw(chart, phone=True) for chart in charts]
    assert {each.get_suptitle(): found for each in [*map(draw, charts), *phones] if (found := clashes(each))} == {}
    # A phone shows a chart 358 pixels wide.
    sizes = [358 * text.get_fontsize() / (72 * each.get_figwidth()) for each in phones for text in texts_in(each)]
    assert min(sizes) >= 10
    assert links.broken(book) == []
    played = [part for _, depth, part in book.outline() if depth and any(isinstance(b, Playable) for b in part.blocks)]
    assert [part.data[0].provenance["scenario"] for part in played] == [*["datasteal"] * 3, "host-build"]


def test_the_book_plays_enough_trials():
    """±0.3 points at 95% confidence takes 106,712 trials for an even chance. One section gives days, and no chance."""
    studies = [experiment.read_experiment(path) for path in experiment.bundled()]
    sections = [(study, each) for study in studies for each in study.section if not each.is_prose]
    few = [each for study, each in sections if int(each.trials or study.trials or 10**6) < 106_712]
    assert [each.metrics for each in few] == ["days"]
    assert {each.precision or study.precision for study, each in sections} == {None, "0.3%"}
