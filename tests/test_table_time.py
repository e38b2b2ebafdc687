"""A run's rolls are those that its replay shows, and its minutes follow from them."""

import re
from pathlib import Path

import pytest
from support import estimates

import simcore
from simcore.both_eras.table_time import RollKind, nearest_minute
from simcore.reporting.blocks import Table

NEVER_ROLLS = """base = "sr3"
[replace]
host-roll = "security / 4"
ic-roll = "pool / 3"
initiative = "base + 3 * count if not is_decker else usual"
spotting = "1"
"""
ROLLS_MORE = {
    "sr3": 'base = "sr3"\n[replace]\ntally = "points + (d6 = 6)"\nhost-roll = "usual + hits(0)"\n',
    "modern": 'base = "modern"\n[replace]\nwho-wins = "hits - defense"\nalarm = "2d6 > 3"\n'
    'ic-roll = "usual + hits(1)"\n',
}
AT_TURNS_END = '[[when]]\nmoment = "turn-ends"\nset = { stun = "stun + (successes(2, 6) = 2)" }\n'
IN_PYTHON = """from simcore.classic.replaceable import host_roll
from simcore.engine import replaces
base = "2057"
@replaces(host_roll)
def secretly(dice, security):
    dice.hush(True)
    hidden = dice.d6()
    dice.hush(False)
    return dice.successes(security, hidden + 2) if hidden > 2 else 0
"""
VARIANTS = {"never.toml": NEVER_ROLLS, "secret.py": IN_PYTHON}
VARIANTS |= {f"more-{base}.toml": text + AT_TURNS_END for base, text in ROLLS_MORE.items()}
CLASSIC = [
    ("datasteal", {}),
    ("datasteal", {"decker": "pro", "host": "average+hard", "tactics.maneuver": "evade"}),
    ("datasteal", {"host": "hard", "visits": 3, "decker": "pro"}),
    ("run", {"decker": "elite", "operations": "logon+edit-host+graceful-logoff"}),
    ("cybercombat", {"ic": "Crippler-6+Black IC-5+Trace-5"}),
]
MODERN = [
    ("datasteal", {}),
    ("datasteal", {"decker": "pro", "host": "easy+hard", "helpers": 2, "data_bomb": 2, "protection": 3, "spider": 5}),
    ("datasteal", {"tactics.edge_use": "push-after", "rules.ransack_opposition": "rating", "rules.limits": "on"}),
]
CASES = [(rules, *case) for rules in ("2057", "sr3", "never.toml", "more-sr3.toml", "secret.py") for case in CLASSIC]
CASES += [(rules, *case) for rules in ("modern", "sr5-book", "more-modern.toml") for case in MODERN]


@pytest.fixture(autouse=True)
def with_the_variants(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in VARIANTS.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(("rules", "scenario", "given"), CASES)
def test_rolls_are_those_that_the_replay_shows(rules, scenario, given):
    stories = [simcore.replay(scenario, given, rules=rules, trial=trial) for trial in range(12)]
    shown = [len(re.findall(r"\[[0-9][0-9+ ]*\]", "\n".join(story.lines))) for story in stories]
    assert shown == [story.metrics["rolls"] for story in stories]
    assert estimates(scenario, given, rules=rules, metrics="rolls", trials=12)["rolls"] == pytest.approx(
        sum(shown) / 12
    )


def test_the_rolls_of_a_quiet_run_by_side_and_in_minutes():
    """Logon, two tries or more to find the file, the download and the logoff: each is one roll for either side."""
    given = {"decker": "elite", "host": "Blue-2/6/6/6/6/6\n99 Probe-1", "decker.karma": 0}
    found = estimates("datasteal", given, rules="2057", metrics="rolls,player_rolls,gm_rolls,minutes", trials=5000)
    assert found["player_rolls"] == found["gm_rolls"] == found["minutes"] == found["rolls"] / 2 >= 4


def test_a_host_that_never_rolls_leaves_the_gm_only_timers():
    found = estimates("datasteal", rules="never.toml", metrics="gm_rolls, other_rolls, watch_rolls", trials=5000)
    assert found["gm_rolls"] <= found["other_rolls"] + found["watch_rolls"]
    quiet = {"decker": "elite", "host": "Blue-2/6/6/6/6/6\n99 Probe-1"}
    assert estimates("datasteal", quiet, rules="never.toml", metrics="gm_rolls", trials=5000) == {"gm_rolls": 0}


@pytest.mark.parametrize("rules", ["2057", "modern"])
def test_the_parts_add_up_to_the_whole(rules):
    given = {"decker": "pro", "host": "easy+average+hard", "rules.attack_seconds": 47}
    for unit, slack in (("rolls", 0), ("minutes", 0.5)):
        kinds = " + ".join(f"{kind}_{unit}" for kind in RollKind)
        hosts = " + ".join(f"host{number}_{unit}" for number in (1, 2, 3))
        gaps = [f"abs({each} - {unit}) * 2 > {2 * slack:g}" for each in (kinds, hosts)]
        assert set(estimates("datasteal", given, rules=rules, metrics=gaps, trials=5000).values()) == {0}
    found = estimates("datasteal", given, rules=rules, metrics="attack_rolls, attack_minutes", trials=5000)
    assert found["attack_minutes"] == pytest.approx(found["attack_rolls"] * 47 / 60)


def test_rounding_to_minutes_keeps_an_average_true():
    assert sum(map(nearest_minute, range(1200))) * 60 == pytest.approx(sum(range(1200)), abs=600)
    assert [nearest_minute(each) for each in (29, 30, 31, 89, 90, 150)] == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("rules", "heat", "arriving"),
    [("sr3", "tally", r"The tally is (\d+)"), ("modern", "overwatch", r"Overwatch is (\d+)")],
)
def test_the_tally_on_leaving_a_host_is_what_the_next_one_starts_with(rules, heat, arriving):
    given = {"decker": "pro", "host": "average+easy"}
    stories = (str(simcore.replay("datasteal", given, rules=rules, trial=trial)) for trial in range(20))
    carried = [int(match[1]) for story in stories if (match := re.search(rf"Host 2: .*{arriving}", story))]
    found = estimates("datasteal", given, rules=rules, metrics=f"host1_{heat} if last_host = 2", trials=20)
    assert list(found.values()) == pytest.approx([sum(carried) / len(carried)])
    assert f"{heat} on leaving" in repr(simcore.odds("datasteal", given, rules=rules, trials=2000))


def test_an_answer_on_time_shows_where_it_goes():
    result = simcore.odds("datasteal", {"host": "easy+average"}, metrics="minutes", trials=20_000)
    _, kinds, hosts = (each for each in result.blocks() if isinstance(each, Table) and not each.aside)
    (minutes,) = result.table["estimate"]
    assert sum(row[3].value for row in kinds.rows) == pytest.approx(minutes, abs=0.02)
    assert hosts.header == ["host", "rolls", "minutes", "tally on leaving"]


def test_tune_never_shortens_a_run_by_assuming_quicker_rolls():
    result = simcore.tune("datasteal", rules="modern", targets="minutes<=8", most_changes=1, trials=4000)
    assert any(fix.changes for fix in result.fixes)
    assert not any(name.endswith("_seconds") for fix in result.fixes for name in fix.changes)


def test_the_manuals_chapter_halves_the_rolls_and_keeps_the_odds():
    page = (Path(__file__).parents[1] / "docs/table-time.md").read_text(encoding="utf-8")
    Path("quick.toml").write_text(re.search(r"```toml quick.toml\n(.*?)```", page, re.DOTALL)[1])
    bonus, gap = re.search(r"`ic_bonus` from 6 to (\d+) and the least gap from 2 to (\d+)", page).groups()
    Path("quicker.toml").write_text(f'base = "quick.toml"\nic_bonus = {bonus}\ncolors.red.least_gap = {gap}')
    pairings = {"decker": "rookie,street,pro,elite", "host": "easy,average,hard"}
    table = simcore.odds(
        "datasteal", pairings, rules=["sr3", "quicker.toml"], metrics="success,rolls", trials=50_000
    ).table
    figures = table.pivot(index=list(pairings), columns=["metric", "rules"], values="estimate")
    assert (figures["rolls", "quicker"] < figures["rolls", "sr3"] / 2).all()
    assert (figures["success", "quicker"] - figures["success", "sr3"]).abs().max() < 0.03
