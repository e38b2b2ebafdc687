"""Staying for paydata in a modern datasteal: Jynx's example, scripted dice for each rule, and pasted hosts."""

import exact
import pytest
from modern_play import FIXED_HOST, PLAIN
from support import assert_simulates, estimates, idle, said, scripted, settings_of

import simcore
from simcore.analyses.replay.trials import narrate
from simcore.engine import Lookup
from simcore.house_rules.rulesets import load_ruleset
from simcore.modern.actions.paydata import reckon_overwatch
from simcore.modern.readers.hosts import read_host, written
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import Action
from simcore.request.question import check_question

QUIET = PLAIN | FIXED_HOST | {"decker": "pro", "decker.edge": 0, "host": 2, "patrol": False, "tactics.bides": False}
TURN = 24  # On 4D6, for four actions.
MARK = COPY = 0, 1  # The defence, and then the decker.
UNSEEN = 0  # An alerted host looks before each action.
TAKE = *MARK, *COPY
# Into the host and through all of it in the first turn, and then the job's file and two actions to spare.
JOB = TURN, *MARK, 6, 1, *MARK, TURN, *COPY


def run(settings, *script):
    return scripted("datasteal", QUIET | settings, *script, rules="modern")


def test_jynx_stays_for_the_rest():
    """The source gives her 20 dice, 7 hits, two rolls of Edge and 9 hits, and has her find the rest uncopied."""
    jynx = {"host": 5, "patrol": True, "tactics.greed": 30, "rules.paydata_copied": False, "rules.file_mark": False}
    jynx |= {"decker": "street", "decker.intuition": 6, "decker.sprite_dice": 6, "decker.resonance": 6}
    jynx |= {"decker.edge": 3, "cleaner_level": 4, "tactics.damage_borne": 50}
    first = TURN, *MARK, 7, 0, 1, 0, 4, *COPY  # Patrol sees nothing, and Overwatch is 4.
    second = TURN, 4, 2, 9, 0, 2  # She hunkers down, and Cleaner takes those 4 off.
    out, dice = run(jynx, *first, *second)
    assert (str(out.outcome), out.haul, out.turns, out.overwatch) == ("clean", 5 * 1250, 2, 4)
    assert [each.split()[1] for each in dice.said if each.startswith("  Overwatch ")] == ["0", "4", "0", "2"]
    assert [pool for _, pool, _ in dice.asked][3:6] == [20, 3, 3]
    assert dice.asked[13][1] == 20  # There is no roll of Edge for paydata.


def test_cleaner_takes_one_spare_action_in_a_turn():
    technomancer = {"decker.resonance": 6, "cleaner_level": 6, "host": 4}
    cleaning = 3, 1  # Three off Overwatch, and three boxes of the fading of 4.
    out, dice = run(technomancer, TURN, *MARK, 1, 5, *cleaning, TURN, 11, 1, *TAKE)
    assert (out.success, out.hurt, out.overwatch) == (True, True, 5 - 3 + 1)
    assert [pool for _, pool, _ in dice.asked][3:9] == [18, 1, 8 + 6, 6 + 5, 4, 18 - 1]


def test_cleaner_is_not_threaded_where_its_fading_could_drive_the_decker_out():
    timid = {"decker.resonance": 6, "cleaner_level": 6, "host": 4, "tactics.damage_borne": 40}
    assert not run(timid, TURN, *MARK, 1, 5, TURN, 11, 1, *TAKE)[0].hurt


def test_without_greed_nothing_is_taken():
    out, _ = run({}, *JOB)
    assert (out.success, out.haul) == (True, 0)


@pytest.mark.parametrize(("greed", "more", "haul"), [(1, TAKE, 500), (5, (*TAKE, *MARK, TURN, *COPY), 1000)])
def test_each_file_is_marked_and_copied_until_greed_or_the_host_runs_out(greed, more, haul):
    assert run({"tactics.greed": greed}, *JOB, *more)[0].haul == haul


def test_files_turn_up_evenly_along_the_ransack_and_the_dearest_goes_first():
    # The Edge roll finds the job's file at 4 of 6 hits, which have turned up the first two of three.
    settings = {"tactics.greed": 2, "host.paydata": "100+700+9000", "decker.edge": 1, "tactics.edge_use": "none"}
    start = TURN, *MARK, 4, 1, 1, *MARK, TURN, *COPY
    assert run(settings | {"tactics.greed": 1}, *start, *TAKE)[0].haul == 700
    out, _ = run(settings | {"tactics.greed": 3}, *start, *TAKE, *MARK, TURN, *COPY, 2, 1, *TAKE, TURN)
    assert out.haul == 9800


def test_a_files_own_guards_are_played():
    settings = {"tactics.greed": 1, "tactics.checks_file": True, "host.paydata": "900/protection-3/bomb-2"}
    look, disarm, crack = (1,), (0, 1), (0, 1)
    out, dice = run(settings | {"host.ic": "none"}, *JOB, *look, *disarm, *MARK, TURN, *crack, UNSEEN, *COPY, UNSEEN)
    assert (str(out.outcome), out.haul) == ("noisy", 900)
    assert (dice.asked[11][1], dice.asked[16][1]) == (2 * 2, 2 * 3)


def test_a_bomb_that_destroys_paydata_spares_the_job_and_the_next_file():
    settings = {"tactics.greed": 1, "host.paydata": "900/bomb-1+50", "rules.bomb_destroys_file": True}
    out, _ = run(settings | {"host.ic": "none"}, *JOB, *MARK, 1, 1, UNSEEN, *MARK, TURN, UNSEEN, *COPY, UNSEEN)
    assert (out.success, out.haul) == (True, 50)


def test_a_guard_that_is_too_strong_is_passed_over():
    settings = {"tactics.greed": 2, "tactics.least_share": 55, "host.paydata": "50+9000/protection-30"}
    assert run(settings, *JOB, *TAKE)[0].haul == 50


@pytest.mark.parametrize(("keeps", "haul"), [(True, 500), (False, 0)])
def test_the_haul_is_kept_or_lost_with_the_jobs_file(keeps, haul):
    settings = {"tactics.greed": 2, "rules.convergence": 3, "rules.host_convergence": "dumps"}
    settings |= {"rules.dumped_keeps_file": keeps, "rules.convergence_damage": 0, "rules.dumpshock": 0}
    out, _ = run(settings, *JOB, *TAKE, 2, 3, 0, 0)
    assert (out.dumped, out.haul) == (True, haul)


def test_nobody_stays_after_convergence():
    out, dice = run({"tactics.greed": 2, "rules.convergence": 3, "host.ic": "none"}, *JOB, 2, 3, 6)
    assert (out.success, out.haul, "The decker jacks out." in dice.said) == (True, 0, True)


@pytest.mark.parametrize(("patience", "more", "haul"), [(0, (), 500), ("none", (TURN, *TAKE), 1000)])
def test_greed_has_its_own_patience(patience, more, haul):
    failed = 1, 0
    settings = {"tactics.greed": 2, "tactics.greed_patience": patience, "host.ic": "none"}
    assert run(settings, *JOB, *failed, *TAKE, *(more or (TURN,)))[0].haul == haul


def test_the_haul_matches_a_chain():
    """Nothing can harm the decker, who gives up on a mark at the first failure, and on a copy at the second."""

    def wins(pool):
        return exact.joint(int.__gt__, exact.hits(pool), exact.hits(2 + 5))[True]

    settings = QUIET | {"host.ic": "none", "rules.convergence": "none", "tactics.silent": False, "decker": "rookie"}
    settings |= {"tactics.hack_tries": 1, "tactics.least_dice": 7, "tactics.greed": 2, "host.paydata": "300+300"}
    file = wins(10) * (wins(10) + (1 - wins(10)) * wins(8))
    job = wins(10) * file
    assert_simulates("datasteal", settings, {"success": job, "haul": job * 300 * (file + file**2)}, "modern", 100_000)


def test_paydata_on_the_way_is_left_and_said_to_be():
    settings = {"host": "2+3", "host.paydata": 9000, "host2.paydata": "none", "tactics.greed": 2}
    assert estimates("datasteal", settings, rules="modern", metrics="haul", trials=500) == {"haul": 0}
    assert any(
        "on the way is not played" in note for note in said(settings_of("datasteal", settings, "modern").notes())
    )


def test_one_file_too_many_lowers_the_haul():
    settings = {"decker": "street", "host": 4, "host.paydata": "9000+10/bomb-12", "tactics": "reckless"}
    settings |= {"tactics.greed": "1,2", "rules.dumped_keeps_file": False}
    one, two = simcore.odds("datasteal", settings, rules="modern", metrics="haul", trials=5000).table.itertuples()
    assert one.low > two.high > 0


def test_what_paydata_leaves_unused_is_pointed_out():
    assert "tactics.greed" in idle("datasteal", {"host.paydata": 500}, "modern")[0]
    assert "no paydata" in idle("datasteal", {"host.paydata": "none", "tactics.greed": 1}, "modern")[0]


@pytest.mark.parametrize(
    ("typed", "paydata"),
    [
        ("Paydata: 5,000¥ (Protection 4), 2000 nuyen", "5000/protection-4+2000"),
        ("Paydata: wages ¥12k, data bomb (Rating 3); plans 800¥", "12000/bomb-3+800"),
        ("## Paydata\n\n- Wages, 1,500¥, encrypted (Rating 5)\n- Rota\n\nIC: Killer", "1500/protection-5+unpriced"),
        ("Paydata\nFile | Worth | Guard\n---|---|---\nWages (40 Mp) | 900¥ | Data Bomb-2", "900/bomb-2"),
        ("Paydata: none", "none"),
        ("Paydata: some old ledgers", "usual"),
        ("Paydata: 3 files at 500¥ each", "usual"),
        ("Paydata\n- Wages 500¥\n- Plans 1,000-2,000¥", "usual"),
        ("Entry costs 50¥", "usual"),
    ],
)
def test_a_pasted_hosts_paydata_is_read_whole_or_named_as_not_played(typed, paydata):
    lookup = Lookup(load_ruleset("modern"))
    host = read_host(f"Rating 6\n{typed}", lookup)
    assert host["paydata"] == paydata
    assert ("paydata" in host["not_played"]) == (paydata == "usual" and "Paydata" in typed)
    card = str(simcore.show_host(f"Rating 6\n{typed}"))
    for text in (written(host), written(host, one_line=True), card):
        assert read_host(text, lookup)["paydata"] == paydata
    assert "ages" not in written(host)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"host.paydata": "lots"}, "not understood"),
        ({"host.paydata": "usual+500"}, "either 'usual' or"),
        ({"host.paydata": "500/bomb-99"}, "out of range"),
        ({"host": 20, "rules.paydata_files_percent": 300, "tactics.greed": 1}, "60 files"),
        ({"paydata": 2}, "tactics.greed"),
        ({"cleaner_level": 4}, "Only a technomancer"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(simcore.BadInput, match=message):
        settings_of("datasteal", settings, "modern")


def told(settings, trials=60):
    given = {"decker": "pro", "tactics.greed": 7} | settings
    sweep = check_question("datasteal", given, "modern", None).sweeps[0]
    return ["\n".join(narrate(sweep, 7, trial).lines).partition("The file is copied.")[2] for trial in range(trials)]


def test_a_stubborn_file_is_given_up_for_the_next():
    stories = [
        each.partition("gives this file up")
        for each in told({"tactics.hack_tries": 1, "host.rating": 8, "tactics.greed_patience": "none"})
    ]
    assert any("The decker has it" in after for _, _, after in stories)


def test_nobody_starts_on_a_file_with_ic_after_them_unless_their_patience_has_no_limit():
    def hacks_under_fire(settings):
        return any("hacks for a mark" in each.partition("IC attacks")[2] for each in told(settings))

    assert (hacks_under_fire({}), hacks_under_fire({"tactics.greed_patience": "none"})) == (False, True)


def test_a_looter_leaves_before_convergence_and_a_technomancer_cleans_to_stay():
    def odds(settings):
        given = {"decker": "elite", "decker.resonance": 6, "patrol": False, "tactics.greed": 7} | settings
        return estimates("datasteal", given, rules="modern", metrics=["converged", "haul"], trials=4000)

    wary, heedless, cleaning = map(odds, ({}, {"tactics.greed_patience": "none"}, {"cleaner_level": 4}))
    assert wary["converged"] < heedless["converged"] / 4
    assert cleaning["haul"] > 1.3 * wary["haul"]


LOOTER = {"decker": "elite", "decker.resonance": 6, "tactics.greed": 7}


def haul(settings):
    return estimates("datasteal", LOOTER | settings, rules="modern", metrics="haul", trials=4000)["haul"]


def test_a_longer_ransack_does_not_make_more_paydata():
    counts = {
        settings_of("datasteal", LOOTER | {"rules.ransack_hits": each}, "modern").paydata_count for each in (1, 9)
    }
    assert counts == {settings_of("datasteal", LOOTER, "modern").host.rating}


@pytest.mark.parametrize("name", ["greed_cleans_from", "greed_ransacks_until", "greed_marks_until"])
def test_a_looters_caution_can_be_set(name):
    assert haul({"cleaner_level": 4, f"tactics.{name}": 1}) != haul({"cleaner_level": 4})


def test_a_looter_counts_no_overwatch_from_a_patrol_that_adds_none():
    def reckoned(settings):
        known = Knowledge()
        reckon_overwatch(settings_of("datasteal", settings, "modern"), known, Action.RANSACK)
        return known.reckoning

    assert reckoned({"rules.patrol_overwatch": "none"}) == reckoned({"patrol": False}) < reckoned({})


@pytest.mark.parametrize("scenario", ["ransack", "datasteal"])
def test_cleaner_takes_software_and_says_what_it_assumes(scenario):
    technomancer = {"decker": "pro", "decker.resonance": 6, "cleaner_level": 4}
    assert "is not sustained" in " ".join(said(settings_of(scenario, technomancer, "modern").notes()))
    with pytest.raises(simcore.Impossible, match="software skill"):
        simcore.odds(scenario, technomancer | {"decker.software": 0}, rules="modern", trials=100)


def test_cleaner_is_a_test_and_its_fading_is_damage_at_the_table():
    settings = QUIET | {"decker.resonance": 6, "cleaner_level": 6, "host": 4}
    with_it, without = (
        estimates("datasteal", settings | own, rules="modern", metrics="other_rolls,damage_rolls", trials=500)
        for own in ({}, {"cleaner_level": 0})
    )
    assert with_it["damage_rolls"] > without["damage_rolls"] + 0.5
    assert with_it["other_rolls"] < without["other_rolls"] + 0.5
