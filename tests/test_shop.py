"""Prices against the books' sums, and `shop` against exhaustive search."""

from itertools import product

import pytest
from support import estimates, settings_of

import simcore
from simcore.analyses.audit.findings import MUST_BUY, NEVER_BOUGHT
from simcore.classic.characters.sizes import utility_sizes

STEAL = {"decker": "street", "host": "average"}


def bill(buy, rules="sr3", **settings):
    return settings_of(
        "price", {"buy": buy} | {name.replace("__", "."): own for name, own in settings.items()}, rules
    ).listed_bill()


@pytest.mark.parametrize(
    ("buy", "settings", "nuyen", "karma"),
    [
        ("sleaze-8", {}, 8 * 8 * 3 * 500, 0),
        ("decrypt-7+defuse-6", {}, 7 * 7 * 500 + 6 * 6 * 2 * 200, 0),
        ("attack-6d", {}, 6 * 6 * 5 * 200, 0),
        # The book's own example, of a reality filter at MPCP 8, has the multipliers of Hardening 8.
        ("hardening-8", {}, 56_832, 0),
        ("masking-8-for-sensor", {}, 8 * 8 * (2 + 8 * 110), 0),
        ("masking-subprocessor", {}, 50 * 7 * 7 + 7 * 7 * 500, 0),
        ("masking-subprocessor", {"rules__buys_subprocessor_code": False}, 50 * 7 * 7, 0),
        ("masking-8-for-bod+bod-subprocessor", {}, 8 * 8 * (2 + 8 * 110) + 6 * 6 * (50 + 200), 0),
        ("masking-8-for-bod", {"decker__installed": "masking"}, 8 * 8 * (2 + 8 * 110) + 8 * 8 * (50 + 500), 0),
        ("masking-subprocessor+bod-subprocessor", {}, 7 * 7 * (50 + 500) + 6 * 6 * (50 + 200), 0),
        ("attack-8m", {}, 8 * 8 * 3 * 500, 0),
        ("memory-100", {"decker__active_memory": 300}, 750, 0),
        ("io-400", {}, 400 * 35, 0),
        ("transys-highlander", {"rules__deck_percent": 50}, 300_000, 0),
        ("response-2", {"decker__response": 1}, 8 * 8 * (2 * 2 + 8 * 110), 0),
        ("transys-highlander+sleaze-9", {}, 600_000 + 9 * 9 * 3 * 500, 0),
        ("computer-8", {}, 0, 7 + 8),
        ("computer-7", {"rules__raises_decking": False}, 0, 14),
        ("intelligence-7+computer-7", {}, 0, 3 * 7 + 3),
        ("willpower-7", {}, 0, 2 * 6 + 3 * 7),
    ],
)
def test_classic_prices(buy, settings, nuyen, karma):
    own = bill(buy, **settings)
    assert (own.nuyen, own.karma) == (nuyen, karma)


def test_new_utilities_bring_the_storage_that_they_need():
    cell = settings_of("price", {"buy": "burn-8"}, "sr3")
    lacking = sum(utility_sizes(cell.rules, cell.decker)) + 1280 - 2000
    own = cell.listed_bill()
    assert (own.nuyen, own.settings) == (
        1280 * 500 + 6 * lacking,
        {"decker.burn": 8, "decker.storage_memory": 2000 + lacking},
    )


def test_a_new_deck_makes_up_for_what_the_old_one_lacked():
    buy = "transys-highlander+burn-9+slash-9"
    assert bill(buy, decker__storage_memory=100).nuyen == bill(buy).nuyen


def test_two_points_of_intelligence_are_one_of_reaction():
    assert [bill(f"intelligence-{each}").settings["decker.reaction"] for each in (7, 8)] == [6, 7]


@pytest.mark.parametrize(
    ("buy", "nuyen", "karma", "changed"),
    [
        ("hacking-8", 0, 14 + 16, {"hacking": 8}),
        (
            "intuition+edge+specialized-in-hosts",
            0,
            30 + 20 + 7,
            {"intuition": 6, "edge": 4, "specializations": "hosts"},
        ),
        ("exploit-for-armor", 250, 0, {"programs": "browse+stealth+biofeedback-filter+exploit"}),
        (
            "sony-ciy-720",
            345_000,
            0,
            {"device_rating": 4, "sleaze": 7, "firewall": 6, "data_processing": 5, "attack": 4},
        ),
    ],
)
def test_modern_prices(buy, nuyen, karma, changed):
    own = bill(buy, "modern")
    assert (own.nuyen, own.karma, own.settings) == (
        nuyen,
        karma,
        {f"decker.{name}": each for name, each in changed.items()},
    )


@pytest.mark.parametrize(
    ("buy", "rules", "settings"),
    [
        ("sleaze-9", "sr3", {}),
        ("masking-8", "sr3", {}),
        ("masking-8-for-sensor", "sr3", {"rules__chips_run_lower": False}),
        ("masking-subprocessor", "2057", {}),
        ("response-3", "sr3", {}),
        ("evasion-subprocessor", "sr3", {"decker__evasion": 0}),
        ("memory-100", "sr3", {"decker": "elite"}),
        ("specialized-in-data-bombs", "modern", {"decker__software": 0}),
        ("logic-7", "modern", {}),
        ("sony-ciy-720", "modern", {"decker__resonance": 5}),
    ],
)
def test_what_would_be_illegal_is_not_on_offer(buy, rules, settings):
    with pytest.raises(simcore.Impossible, match="offer to this decker"):
        bill(buy, rules, **settings)


def test_prices_can_be_swept_and_tuned():
    table = simcore.odds("price", {"buy": "sleaze-8", "rules.prices.high.nuyen": [250, 500]}, metrics="kilonuyen").table
    assert list(table["estimate"]) == [48, 96]
    tuned = simcore.tune(
        "price", {"buy": "computer-8"}, most_changes=1, targets="karma<=12", vary={"karma_prices": "any"}
    )
    assert (tuned.met, list(tuned.fixes[0].changes)) == (True, ["karma_prices.decking-over-intelligence"])

    given = {"decker": "street", "rules.prices.high.nuyen": [100, 500]}
    result = simcore.shop("datasteal", given, rules="sr3", nuyen=20_000, only="sleaze", trials=2000)
    best = result.table.groupby("rules.prices.high.nuyen").first()
    assert list(best["buy"]) == ["sleaze-8", "none"]
    assert "changes nothing" not in repr(result)


def exhaustive(scenario, settings, rules, purse, offers, metric, trials):
    """Every legal basket of some offers that the purse covers, with its odds. `offers` has a list for each ware."""
    found = {}
    for basket in product(*([None, *each] for each in offers)):
        buy = "+".join(filter(None, basket)) or "none"
        try:
            own = settings_of("price", {"decker": settings["decker"], "buy": buy}, rules).listed_bill()
        except simcore.Impossible:
            continue
        if own.nuyen <= purse[0] and own.karma <= purse[1]:
            (found[buy],) = estimates(
                scenario, settings | own.settings, rules=rules, metrics=metric, trials=trials, seed=99
            ).values()
    return found


def ratings(ware, low, high):
    return [f"{ware}-{each}" for each in range(low, high + 1)]


CATALOGUES = {
    "exact": (
        "refactor",
        {"decker": "rookie"},
        "modern",
        [ratings(each, 4, 6) for each in ("software", "hardware")]
        + [ratings(each, 5, 6) for each in ("logic", "computer")],
    ),
    "classic": (
        "datasteal",
        STEAL,
        "sr3",
        [
            ratings("browse", 7, 8),
            ratings("deception", 7, 8),
            ratings("read-write", 7, 8),
            ratings("computer", 7, 8),
            ratings("willpower", 6, 6),
        ],
    ),
    "modern": (
        "datasteal",
        STEAL,
        "modern",
        [
            ratings("hacking", 7, 8),
            ratings("computer", 7, 8),
            ratings("edge", 4, 4),
            ["specialized-in-hosts"],
            ["specialized-in-files"],
            ratings("willpower", 5, 5),
        ],
    ),
}


def regret(name, purse, seed, trials):
    scenario, settings, rules, offers = CATALOGUES[name]
    only = [each[0].removeprefix("specialized-in-").rstrip("-0123456789") for each in offers]
    nuyen, karma = purse
    best = simcore.shop(
        scenario, settings, rules=rules, nuyen=nuyen, karma=karma, only=only, aim="success", seed=seed
    ).table.iloc[0]
    (ours,) = estimates(
        scenario, settings | best["purchases"], rules=rules, metrics="success", trials=trials, seed=99
    ).values()
    return max(exhaustive(scenario, settings, rules, purse, offers, "success", trials).values()) - ours


@pytest.mark.full_search
@pytest.mark.parametrize(
    ("name", "purse"),
    [("exact", (0, 25)), ("exact", (0, 45)), ("modern", (0, 28))],
)
def test_it_comes_within_half_a_point_of_exhaustive_search(name, purse):
    assert regret(name, purse, 1, 100_000) <= 0.005


@pytest.mark.slow
@pytest.mark.full_search
@pytest.mark.parametrize(
    ("name", "purse"),
    [
        *(("classic", each) for each in product((35_000, 100_000, 150_000), (7, 19))),
        *(("modern", (0, each)) for each in (14, 21, 35, 45)),
    ],
)
def test_and_so_with_other_purses_and_seeds(name, purse):
    assert regret(name, purse, sum(purse), 500_000) <= 0.005


@pytest.mark.parametrize(("rules", "nuyen"), [("sr3", 700_000), ("modern", 400_000)])
def test_every_row_is_legal_paid_for_and_gives_its_odds_as_settings(rules, nuyen):
    result = simcore.shop("datasteal", STEAL | {"host": "hard"}, rules=rules, nuyen=f"{nuyen:,}", karma=20, trials=3000)
    table = result.table
    aims = list(table[table["metric"] == table["metric"][0]]["estimate"])
    assert aims == sorted(aims, reverse=True)
    assert set(table["kind"]) == {"basket", "for less", "single item", "nothing"}
    assert table["verdict"][0] == "better"
    for row in table[table["metric"] == "success"].itertuples():
        own = bill(row.buy, rules)
        assert (own.nuyen, own.karma, own.settings) == (row.nuyen, row.karma, row.purchases)
        assert (row.nuyen <= nuyen, row.karma <= 20) == (True, True)
        again = estimates(
            "datasteal", STEAL | {"host": "hard"} | row.purchases, rules=rules, metrics="success", trials=3000
        )
        assert again["success"] == row.estimate
    assert len({each.action for each in result.advice()}) > 1


def test_under_best_play_too():
    how = {"rules": "modern", "play": "best", "trials": 3000, "metrics": "success"}
    best = simcore.shop("datasteal", STEAL, karma=14, only="hacking", **how).table.iloc[1]
    assert best["purchases"] == {"decker.hacking": 7}
    assert estimates("datasteal", STEAL | best["purchases"], **how)["success"] == best["estimate"]


def test_an_empty_purse_buys_nothing():
    assert "Nothing was found" in repr(simcore.shop("refactor", {"decker": "pro"}, nuyen=0, karma=0))


@pytest.mark.parametrize(
    ("scenario", "given", "message"),
    [
        ("tn-test", {}, "has no decker to buy for"),
        ("ransack", {}, "Say whom to buy for"),
        ("host-build", {"settings": {"decker": "pro+street"}}, "one sheet at a time"),
        ("datasteal", {"nuyen": "lots"}, "nuyen=lots is not allowed"),
        ("datasteal", {"karma": -1}, "karma=-1 is not allowed"),
        ("datasteal", {"only": "sleeze"}, "Did you mean 'sleaze'"),
        ("datasteal", {"rules": ["sr3", "2057"]}, "one ruleset"),
        ("datasteal", {"settings": {"host.access": "1..13"}}, "The limit is 12"),
    ],
)
def test_bad_input(scenario, given, message):
    with pytest.raises(simcore.BadInput, match=message):
        simcore.shop(scenario, **given)


def test_an_audit_finds_what_is_a_must_and_what_is_never_bought():
    """Its pool is Software and Logic, and a point of Logic costs more than three of the skill."""
    given = {"decker": "rookie", "rules.karma_prices.attribute": 7}
    table = simcore.audit("refactor", given, karma=36).table.set_index("kind")
    assert (table.loc[MUST_BUY, "value"], table.loc[NEVER_BOUGHT, "value"]) == ("Software", "Logic")
    assert table.loc[MUST_BUY, "command"].startswith("simcore shop refactor decker=rookie")
