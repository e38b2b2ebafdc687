"""Decker actions and log traces."""

import exact
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_exact, estimates, scripted

import simcore
from simcore.dice.odds import Roll


def test_the_knight_9_example():
    out, dice = scripted("tally", {"host": "knight-9", "detection_factor": 5}, 2, 1, 2, 3)
    assert dice.asked == [(Roll.SUCCESSES, pool, 5) for pool in (5, 5, 7, 7)]
    assert [line.split()[1] for line in dice.said if "Tally" in line] == ["2", "3", "5", "8"]
    assert out.tally == 8


def test_headcrash_logs_on():
    settings = {"pool": 6, "utility": 4, "detection_factor": 6, "host": "average"}
    out, dice = scripted("system-test", settings, [2, 2, 3, 4, 5, 9], [1, 2, 2, 2, 3, 3, 5, 5], rules="sr3")
    assert dice.asked == [(Roll.SUCCESSES, 6, 7), (Roll.SUCCESSES, 8, 6)]
    assert (out.success, out.tally) == (True, 0)


WINS = {
    "host": lambda ours, theirs: ours > theirs,
    "decker": lambda ours, theirs: ours >= theirs and ours > 0,
    "decker-always": lambda ours, theirs: ours >= theirs,
}


@given(st.integers(0, 20), st.integers(0, 16), st.integers(1, 14), st.sampled_from(list(WINS)), st.booleans())
def test_system_tests_match_the_oracle(pool, utility, factor, ties, by_subsystem):
    settings = {"pool": pool, "utility": utility, "detection_factor": factor, "host": "hard", "subsystem": "index"}
    settings |= {"rules.ties": ties, "rules.host_dice": "subsystem" if by_subsystem else "security"}
    host_dice = 16 if by_subsystem else 12
    wins = exact.joint(WINS[ties], exact.successes(pool, 16 - utility), exact.successes(host_dice, factor))
    assert_exact("system-test", settings, {"success": wins.get(True, 0), "tally": host_dice * exact.reach(factor)})


def test_net_successes_go_below_0():
    net = exact.joint(lambda ours, theirs: ours - theirs, exact.successes(8, 5), exact.successes(11, 6))
    expected = {"net_successes<0": sum(p for n, p in net.items() if n < 0), "net_successes=0": net[0]}
    assert_exact("system-test", {}, expected | {"net_successes": 8 / 3 - 11 / 6})
    assert scripted("system-test", {"host.access": 50}, 0, 50)[0].net_successes == -50


@pytest.mark.parametrize(
    "line",
    ["Orange-6/5/6/5/7/6", "orange–6 / 5 / 6 / 5 / 7 / 6", "ORANGE 6 (5/6/5/7/6)", "Orange-6 / A5 / C6 / I5 / F7 / S6"],
)
def test_stat_lines(line):
    assert estimates("tally", {"host": line}) == estimates("tally", {"host": "Knight 9"})


@pytest.mark.parametrize(
    ("settings", "change"),
    [
        *[({"tally": t}, c) for t, c in {0: 2, 5: 2, 6: 1, 10: 1, 11: 0, 15: 0, 19: 0, 20: -1, 24: -1, 25: -2}.items()],
        ({"graceful_logoff": True, "edited_log": True, "redirected": True}, 24),
        ({"graceful_logoff": True, "edited_log": True, "rules.log_precautions": "once"}, 8),
        ({"graceful_logoff": True, "account": "security", "rules.log_hides_accounts": False}, -6),
        ({"graceful_logoff": True, "account": "user", "rules.log_hides_accounts": False}, 8 - 4),
        *[({"account": account}, c) for account, c in {"user": -4, "security": -6, "administrator": -8}.items()],
        ({"combat_rounds": 3}, -3),
        *[({"traces_located": n}, c) for n, c in {1: -2, 2: -3, 3: -4, 6: -4}.items()],
        *[({"traces_completed": n}, c) for n, c in {1: -8, 2: -10, 3: -12, 4: -12}.items()],
        ({"traces_completed": 1, "traces_located": 5}, -10),
        ({"traces_completed": 3, "traces_located": 1}, -12),
        ({"right_logs": 4}, -8),
        ({"right_logs": 1, "wrong_logs": 3}, 4),
        *[({"delay": minutes}, c) for minutes, c in {14: 0, 15: 1, 44: 2}.items()],
        ({"combat_rounds": 99}, -18),
    ],
)
def test_each_log_modifier(settings, change):
    assert scripted("log-trace", {"detection_factor": 20} | settings, 0)[0].tn == 20 + change


@pytest.mark.parametrize(
    ("successes", "information", "minutes"),
    [(0, "nothing", 60), (1, "intrusion", 60), (3, "address", 60), (4, "specifics", 30), (9, "everything", 9)],
)
def test_what_a_log_gives(successes, information, minutes):
    out, _ = scripted("log-trace", {"pool": 10}, successes)
    assert (str(out.information), out.minutes, out.success) == (information, minutes, successes >= 3)


def test_at_most_four_logs_are_cross_referenced():
    with pytest.raises(simcore.Impossible, match="At most 4 logs"):
        simcore.odds("log-trace", {"right_logs": 3, "wrong_logs": 2})
