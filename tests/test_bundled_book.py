"""The book that ships with simcore: its stored copy, and the Python files beside its experiments."""

import re
import shutil

import pytest

import simcore
from simcore.analyses import experiment
from simcore.book import publish
from simcore.book.sources import PACKAGE, RULES, sources_digest
from simcore.reporting.setting_text import title_of

EXPERIMENTS = experiment.bundled()[0].parent
STORED = PACKAGE.parent / "reports" / "matrix-balance.md"
VARIANT = """
from simcore.engine import replaces
from simcore.modern.replaceable import limit

base = "modern"
changes = {"limits": "on"}


@replaces(limit)
def no_hits_count() -> int:
    return 0
"""


def test_the_markdown_copy_is_up_to_date():
    copy = STORED.read_text(encoding="utf-8")
    is_fresh = f"<!-- built from {sources_digest(EXPERIMENTS, {})} -->" in copy
    assert is_fresh, "The rules or the experiments have changed. Run: simcore report --format md"


def sections():
    return [each for path in experiment.bundled() for each in experiment.read_experiment(path).section]


def test_every_statement_that_the_book_makes_still_holds():
    """Its words are typed, so a verdict that turns against them calls for new words or a new fix."""
    copy = STORED.read_text(encoding="utf-8")
    verdicts = re.findall(r"^\*\*([A-Za-z ]+):\*\* (.*?[.?])(?: |$)", copy, re.MULTILINE)
    assert len(verdicts) >= sum(len(each.claim) for each in sections())
    assert {text: word for word, text in verdicts if word not in ("Confirmed", "Yes")} == {
        "Does colour alone make a host kill one decker in a hundred?": "No",
        "With the book's dice, would raising one of Knight-9's subsystems do half as much?": "No",
        "Does the change deter the elite as well?": "In part",
    }


def test_each_source_has_one_numbered_change():
    ranks = [[each.rank for each in experiment.read_experiment(path).section] for path in experiment.bundled()]
    assert sorted(own for each in ranks if (own := list(filter(None, each)))) == [[1], [2], [3], [4], [5]]


@pytest.mark.parametrize(("name", "era"), [("2057", "classic"), ("sr3", "classic"), ("modern", "modern")])
def test_the_reader_can_pick_the_ruling_that_matters_most(name, era):
    named = {each.name: each for each in sections()}
    measured = STORED.read_text(encoding="utf-8").rpartition(f"### {named[f'doubts-{name}'].title}")[2]
    most = re.search(r"What matters most: (.*?)\. Other", measured)[1].split(" or ")  # The trials may show a tie.
    offered = {title_of(era, f"rules.{each}") for each in named[f"pick-{name}"].controls["rules"]}
    assert {each.strip("“”") for each in most} <= offered


def test_the_books_words_name_no_command_or_setting():
    said = [text for each in sections() for text in (each.title, each.text, each.finding, each.place)]
    said += [text for each in sections() for claim in each.claim for text in (claim.text, claim.evidence)]
    said += [experiment.read_experiment(path).text for path in experiment.bundled()]
    plain = re.sub(r"\{.*?\}|\]\(#.*?\)", "", " ".join(said))
    assert re.findall(r"simcore \w+|\w+[_=]\w+|--\w+|\w+\.toml", plain) == []


def test_every_fix_is_played():
    studies = "".join(path.read_text(encoding="utf-8") for path in experiment.bundled())
    assert [path.name for path in (EXPERIMENTS / "fixes").glob("*.*") if f"fixes/{path.name}" not in studies] == []


RULE = 'from a import b\n\ndef hit(pool: int) -> int:\n    """Rolls."""\n    return pool + 1  # One more.\n'


@pytest.mark.parametrize(
    ("file", "old", "new", "is_stale"),
    [
        ("classic/rule.py", "pool + 1", "pool + 2", True),
        ("classic/rule.py", "pool + 1", "pool - 1", True),
        ("classic/rulesets/a.toml", "6", "7", True),
        ("experiments/a.toml", "Odds", "Chances", True),
        ("experiments/host.txt", "Probe-4", "Probe-5", True),
        ("classic/rule.py", "One more", "Another", False),
        ("classic/rule.py", '"""Rolls."""', "", False),
        ("classic/rule.py", "pool + 1", "(\n  pool+1\n)", False),
        ("classic/rule.py", "from a", "from c", False),
        ("classic/rule.py", ": int) -> int", ")", False),
        ("classic/rulesets/a.toml", "tn = 6", "# Why.\ntn=6\r\n", False),
        ("cli/main.py", "1", "2", False),
    ],
)
def test_only_a_change_that_could_move_the_book_makes_it_stale(tmp_path, file, old, new, is_stale):
    texts = {"classic/rule.py": RULE, "classic/rulesets/a.toml": "tn = 6", "cli/main.py": "x = 1"}
    texts |= {"experiments/a.toml": 'title = "Odds"', "experiments/host.txt": "3 Probe-4"}
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    before = sources_digest(tmp_path / "experiments", {}, tmp_path)
    (tmp_path / file).write_text(texts[file].replace(old, new))
    assert (sources_digest(tmp_path / "experiments", {}, tmp_path) != before) == is_stale


def test_the_digest_covers_folders_that_exist():
    assert all((PACKAGE / name).is_dir() for name in RULES)


def test_only_the_bundled_book_runs_its_variants_untrusted(tmp_path, monkeypatch):
    book = tmp_path / "experiments"
    (book / "fixes").mkdir(parents=True)
    (book / "fixes" / "kind.py").write_text(VARIANT)
    (book / "1.toml").write_text(
        '[[section]]\nscenario = "hit-test"\nsettings = { limit = 3 }\n'
        'rules = "fixes/kind.py"\nchart = "none"\nfinding = "It is {success}."'
    )
    mine = shutil.copytree(book, tmp_path / "mine")
    for module in (experiment, publish):
        monkeypatch.setattr(module, "bundled", lambda: [book / "1.toml"])

    first = simcore.report(out=tmp_path)
    assert "It is 0%." in simcore.report(first, out=tmp_path).read_text(encoding="utf-8")
    stamps = [simcore.report(out=tmp_path, format="md", seed=seed).read_text(encoding="utf-8") for seed in (None, 1)]
    assert [sources_digest(book, {}) in each for each in stamps] == [True, False]
    with pytest.raises(simcore.BadInput, match="--trust"):
        simcore.report(mine / "1.toml", out=tmp_path)
