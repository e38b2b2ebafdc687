"""Rules that are added at a moment come when the manual says, and whatever they set has its consequences."""

import json
import re
from itertools import count, pairwise
from pathlib import Path

import pytest
from support import estimates

import simcore
from simcore.classic import moments as classic
from simcore.modern import moments as modern

_numbers = count()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ruleset(base, *whens, replace=None):
    """Each of the `whens` is a moment, and then the formulas that it sets by name, with any `if` and `say`."""
    lines = [
        f'base = "{base}"',
        'counters = ["mine"]',
        "[replace]",
        *(f'{name} = "{text}"' for name, text in (replace or {}).items()),
    ]
    for moment, parts in whens:
        own = {name: parts.pop(name) for name in ("if", "say") if name in parts}
        lines += ["[[when]]", f'moment = "{moment}"', *(f"{name} = {json.dumps(text)}" for name, text in own.items())]
        lines += [f"set.{name} = {json.dumps(text)}" for name, text in parts.items()]
    (path := Path(f"rules{next(_numbers)}.toml")).write_text("\n".join(lines))
    return path


def announcing(base, era):
    return ruleset(base, *((str(each), {"say": f"<{each}>"}) for each in era.When))


def replays(scenario, given, rules, trials=25):
    return [simcore.replay(scenario, given, rules=rules, trial=trial) for trial in range(trials)]


CLASSIC_LINES = {
    "turn-starts": r"Turn \d+$",
    "test-succeeds": r"  Success, \d+ to",
    "test-fails": r"  Failure, \d+ to",
    "ic-crashes": r"  .* crashes\.(?<!The icon crashes\.)$",
    "alert-rises": r"  (Passive Alert!|Active Alert!|The host starts to shut down)",
}
MODERN_LINES = {
    "turn-starts": r"Turn \d+$",
    "ic-wakes": r"The host launches|Encounter at depth",
    "ic-crashes": r"\S.* crashes\.$",
    "mark-gained": r"  A mark(\. Overwatch| on the)",
    "alert-rises": r"  The host raises the alarm",
    "search-roll": r"(Day \d+: r|R)oll \d+,? for",
    "caught": r"  Something catches",
}


@pytest.mark.parametrize(
    ("base", "era", "lines", "cases"),
    [
        ("sr3", classic, CLASSIC_LINES, [("datasteal", {"decker": "pro", "host": "easy+hard"})]),
        (
            "modern",
            modern,
            MODERN_LINES,
            [
                ("datasteal", {"decker": "pro", "host": "hard"}),
                ("ransack", {"marked": False}),
                ("node-search", {}),
                ("wild-encounter", {}),
            ],
        ),
    ],
)
def test_every_moment_comes_as_often_as_the_replay_tells_of_it(base, era, lines, cases):
    rules, seen = announcing(base, era), set()
    for scenario, given in cases:
        for story in replays(scenario, given, rules):
            told = [line.strip("\n") for line in story.lines]
            came = [match[1] for line in told if (match := re.fullmatch("  <(.*)>", line))]
            seen |= set(came)
            if story.metrics.get("outcome") not in ("dead", "knocked-out"):
                for moment, pattern in lines.items():
                    wanted = story.metrics["turns"] if (scenario, moment) == ("ransack", "turn-starts") else None
                    assert came.count(moment) == (wanted or sum(bool(re.match(pattern, line)) for line in told)), (
                        moment,
                        story,
                    )
                assert came.count("turn-starts") - came.count("turn-ends") in (0, 1, 2)
    assert seen == set(map(str, era.When))


@pytest.mark.parametrize(
    ("base", "era", "scenario", "given"),
    [
        ("sr3", classic, "datasteal", {"host": "easy+average"}),
        ("sr3", classic, "subvert-host", {"attempts": 3}),
        ("modern", modern, "datasteal", {"host": "easy+average", "visits": 3, "tactics.reboots": "when-beaten"}),
        ("modern", modern, "ransack", {"marked": False, "rules.patrol_spots": "ends"}),
        ("modern", modern, "ransack", {"marked": False, "target": "device"}),
        ("modern", modern, "host-build", {}),
    ],
)
def test_rules_that_set_nothing_change_no_trial(base, era, scenario, given):
    own, plain = (estimates(scenario, given, rules=each, trials=5000) for each in (announcing(base, era), base))
    assert own == plain


def chances(scenario, rules, given=None, metrics=None):
    return estimates(scenario, given, rules=rules, metrics=metrics, trials=2000, method="simulate")


@pytest.mark.parametrize(
    ("base", "moment", "sets", "wanted"),
    [
        ("sr3", "turn-starts", {"physical": "99"}, {"dead": 1, "turns": 1, "rolls": 0}),
        ("sr3", "turn-starts", {"stun": "10"}, {"knocked-out": 1, "hurt": 1}),
        ("sr3", "turn-starts", {"icon_damage": "10"}, {"dumped or knocked-out": 1, "turns": 1}),
        ("sr3", "turn-starts", {"tally": "999999999"}, {"alert=shutdown": 1}),
        ("sr3", "turn-ends", {"tally": "tally - 500"}, {"tally <= peak_tally": 1}),
        ("sr3", "leaves-host", {"physical": "99"}, {"success": 0}),
        ("sr3", "test-succeeds", {"stun": "10", "if": "subsystem = files"}, {"success": 0}),
        ("modern", "turn-starts", {"physical": "99"}, {"dead": 1, "turns": 1, "rolls": 0}),
        ("modern", "turn-starts", {"matrix_damage": "99"}, {"dumped or knocked-out or dead": 1, "turns": 1}),
        ("modern", "turn-starts", {"overwatch": "40"}, {"converged": 1, "success": 0}),
        ("modern", "turn-starts", {"edge": "0"}, {"edge_spent": 0}),
        ("modern", "leaves-host", {"physical": "99"}, {"success": 0}),
    ],
)
def test_what_is_set_has_its_consequences(base, moment, sets, wanted):
    found = chances("datasteal", ruleset(base, (moment, sets)), metrics=list(wanted))
    assert list(found.values()) == list(wanted.values())


@pytest.mark.parametrize("base", ["sr3", "modern"])
def test_healing_saves_a_decker_who_was_still_hurt(base):
    rules = ruleset(base, ("turn-starts", {"stun": "3 if turn = 1 else 0"}))
    assert chances("datasteal", rules, metrics="hurt") == {"hurt": 1}


def test_progress_finds_the_file_and_the_candidate():
    rules = ruleset("modern", ("enters-host", {"progress": "999"}), ("search-roll", {"progress": "999"}))
    assert chances("ransack", rules, metrics="success, actions") == {"success": 1, "actions": 0}
    assert chances("node-search", rules, metrics="success, rolls") == {"success": 1, "rolls": 1}
    assert not any("ransacks" in str(story) for story in replays("datasteal", {}, rules, 10))


def test_classic_progress_counts_the_test_in_hand_and_can_finish_the_search():
    finishing = ruleset("sr3", ("test-succeeds", {"if": "progress > 0", "progress": "99"}))
    head_start = ruleset("sr3", ("enters-host", {"progress": "4"}))

    def totals(rules):
        """A tie wins the test and gathers nothing, so a total can be 0, or come twice."""
        told = (re.findall(r"(\d+) of 5 successes gathered", str(each)) for each in replays("datasteal", {}, rules))
        return [[int(total) for total in search] for search in told if search]

    assert any(len(set(search) - {0}) > 1 for search in totals("sr3"))
    assert max(sum(total > 0 for total in search) for search in totals(finishing)) == 1
    assert min(search[0] for search in totals(head_start)) == 4


@pytest.mark.parametrize("moment", ["turn-starts", "ic-wakes", "ic-hits"])
def test_a_decker_whom_a_rule_has_put_down_rolls_no_more(moment):
    rules = ruleset("sr3", (moment, {"stun": "10"}))
    for story in replays("datasteal", {"host": "knight-9", "rules.host_checks": "turn"}, rules):
        assert "[" not in str(story).partition("out cold")[2]


def test_a_trace_does_not_lock_on_to_a_decker_whom_its_hit_has_put_down():
    host = "Red-10/6/6/12/12/6 · Sheaf: 1 Active Alert and Trace-8"
    stories = map(str, replays("datasteal", {"host": host}, ruleset("sr3", ("ic-hits", {"stun": "10"})), 10))
    endings = [story.partition("out cold")[2] for story in stories]
    assert any(endings)
    assert not any("locks on" in each for each in endings)


def test_a_rule_that_only_speaks_gives_no_edge_back_to_an_expedition():
    given = {"tactics.edge_in_fights": False, "pattern": "sector", "edge": 1, "rules.edge_hours": 1000}
    spoken = replays("host-build", given, ruleset("modern", ("turn-starts", {"say": "Go."})), 12)
    assert [each.metrics for each in spoken] == [each.metrics for each in replays("host-build", given, "modern", 12)]
    assert not any("Edge from" in str(each) for each in spoken)


def test_a_ransack_has_the_moments_of_the_turn_spent_entering():
    rules = ruleset("modern", ("turn-starts", {"say": "<>"}))
    for story in replays("ransack", {"marked": False, "passes": 1}, rules, 10):
        assert story.lines.count("  <>") == story.metrics["turns"]


def test_a_pool_that_refreshes_with_each_action_is_pointed_out():
    result = simcore.odds("datasteal", rules=ruleset("2057", ("turn-starts", {"pool": "0"})), trials=100)
    assert "refreshes at each action, which undoes" in " ".join(result.warning_lines())


def test_a_lone_test_has_its_moments():
    rules = ruleset("sr3", ("test-fails", {"tally": "tally + 4 + detection_factor"}))
    own, plain = (estimates("system-test", rules=each) for each in (rules, "sr3"))
    assert own["tally"] == pytest.approx(plain["tally"] + 10 * (1 - plain["success"]))


def test_a_tally_that_decays_falls_after_each_clean_turn_and_no_other():
    rules = ruleset(
        "sr3",
        ("test-fails", {"mine": "mine + 1"}),
        ("turn-ends", {"if": "mine = 0", "tally": "tally - 1", "say": "Clean."}),
        ("turn-ends", {"mine": "0"}),
    )
    for story in replays("datasteal", {}, rules):
        for turn in re.split(r"\nTurn \d+", "\n".join(story.lines))[1:-1]:
            assert ("Clean." in turn) == ("Failure," not in turn)
        steps = re.findall(r"Tally \+(\d+): (\d+)|tally from \d+ to (\d+)", str(story))
        tallies = [(int(rise or -1), int(after or fallen)) for rise, after, fallen in steps]
        assert all(after == before + change for (_, before), (change, after) in pairwise([(0, 0), *tallies]))


def test_every_rule_is_told_the_turn():
    rules = ruleset("sr3", replace={"tally": "turn"})
    for story in replays("datasteal", {"decker": "pro"}, rules, 5):
        for turn, text in enumerate(re.split(r"\nTurn \d+", "\n".join(story.lines))[1:], 1):
            assert set(re.findall(r"Tally \+(\d+)", text)) <= {str(turn)} or story.metrics["traced"]


def test_a_failed_sleaze_action_gives_no_mark():
    rules = ruleset("modern", replace={"marks": "before if why = sleaze else usual"})
    after_failing = r"It fails\.\n  Marks on the decker: (\d+)"
    for own, marks in ((rules, {"0"}), ("modern", {"1"})):
        firsts = (
            re.search(after_failing, str(story).partition("launches")[0]) for story in replays("datasteal", {}, own)
        )
        assert {each[1] for each in firsts if each} == marks


def test_firewall_as_a_threshold():
    rules = ruleset("modern", replace={"defense": "firewall if firewall > 0 else usual"})
    given = {"marked": False, "hack_pool": 12, "host.firewall": 4, "patrol": False}
    beats_four = estimates("hit-test", {"pool": 12, "threshold": 5})["success"]
    found = estimates("ransack", given, rules=rules, metrics="spotted", trials=200_000)["spotted"]
    assert found == pytest.approx(1 - beats_four, abs=5 * (0.25 / 200_000) ** 0.5)


def test_a_mark_gives_two_dice():
    rules = ruleset("modern", replace={"decker-pool": "pool + 2 * marks"})
    assert chances("ransack", rules, {"pool": 10}) == chances("ransack", "modern", {"pool": 12})
    story, plain = (str(simcore.replay("datasteal", rules=each, where="clean")) for each in (rules, "modern"))
    for roll, more in (("Hack on the Fly", 0), ("Ransack", 2)):
        ours, theirs = (int(re.search(rf"{roll}: (\d+) dice", each)[1]) for each in (story, plain))
        assert ours == theirs + more


def test_patrol_looks_only_from_overwatch_10():
    rules = ruleset("modern", replace={"patrol-looks": "overwatch >= 10"})
    for story in replays("ransack", {"pool": 6}, rules):
        scores = [0, *map(int, re.findall(r"Overwatch (\d+)", "\n".join(story.lines)))]
        assert ["Patrol:" in each for each in "\n".join(story.lines).split("Action ")[1:]] == [
            each >= 10 for each in scores[:-1]
        ]


def test_both_sides_of_an_opposed_test():
    rules = ruleset("modern", replace={"who-wins": "hits if defense = 0 else 0"})
    found = estimates("hit-test", {"pool": 3, "opposing": 2}, rules=rules, metrics="success")
    assert found == pytest.approx({"success": (1 - (2 / 3) ** 3) * (2 / 3) ** 2})


def test_a_python_rule_cannot_set_what_is_only_shown():
    Path("rule.py").write_text(
        'from simcore.classic.moments import When\nfrom simcore.engine import when\nbase = "sr3"\n'
        "@when(When.TURN_ENDS)\ndef rule(now):\n    now.security = 1\n"
    )
    with pytest.raises(simcore.BadInput, match=r"(?s)line 6:.*security can be read, but not set"):
        simcore.odds("datasteal", rules="rule.py")
