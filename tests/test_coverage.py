"""Every kind of 95% interval holds the truth at least 95 times in 100, on few trials, on many and on rare events.

Most tests draw histograms from known distributions and play no rule. `pytest -s` prints what they measure.
"""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import simcore
from simcore.engine import Outcome, metric
from simcore.engine.run.histograms import Bars
from simcore.engine.stats import intervals
from simcore.engine.stats.metrics import measures
from simcore.engine.stats.pairing import Column, Paired
from simcore.engine.stats.played import Played
from simcore.engine.stats.verdicts import UNCLEAR, verdicts

SAMPLES = 2000
SIZES = [1, 3, 10, 30, 100, 1000, 10_000, 1_000_000]


class Paid(Outcome):
    pay: int = metric("nuyen", better="higher")


def shape(values, chances):
    return np.array(values), np.array(chances) / np.sum(chances)


STEPS = np.arange(60)
SHAPES = {
    "hits": shape(STEPS[:13], stats.binom.pmf(STEPS[:13], 12, 1 / 3)),
    "rolls until a success": shape(STEPS, stats.geom.pmf(STEPS + 1, 0.2)),
    "a long tail": shape(STEPS[:25] ** 3, 0.6 ** STEPS[:25]),
    "a jackpot": shape([0, 50_000], [1, 5e-5]),
    "rare losses of any size": shape([0, 1, 2, 5, 20], [1, 2e-3, 1e-3, 4e-4, 1e-4]),
    "a coin": shape([0, 1], [1, 1]),
    "a rare shortfall": shape([0, 900, 1000], [1e-3, 1e-3, 1]),
}


def assert_covers(name, low, truth, high, level=0.95):
    held = (np.asarray(low) <= truth + 1e-12) & (truth - 1e-12 <= np.asarray(high))
    print(f"\ncoverage, {name}: {held.mean():.1%}", end="")
    assert held.sum() >= stats.binom.ppf(1e-4, held.size, level), name


def histograms(values, counts):
    """Bars from counts indexed [sample, value], in which a value may stand twice."""
    distinct, places = np.unique(values, return_inverse=True)
    counts = counts @ np.eye(len(distinct))[places]
    cells, at = np.nonzero(counts)
    return Bars(cells, distinct[at], counts[cells, at])


def estimated(name, values, chances, trials):
    counts = np.random.default_rng(trials).multinomial(trials, chances, SAMPLES)
    return intervals.estimate(*measures(Paid, [name]), histograms(values, counts), np.full(SAMPLES, trials))


def truth_of(name, values, chances):
    (measure,) = measures(Paid, [name])
    if measure.is_spread:
        return np.sqrt((values - values @ chances) ** 2 @ chances)
    if measure.quantile:
        order = values.argsort()
        return values[order][chances[order].cumsum().searchsorted(measure.quantile)]
    return measure.of(values) @ chances


def paired(name, before, after, chances, trials):
    (measure,) = measures(Paid, [name])
    counts = np.random.default_rng(trials).multinomial(trials, chances, SAMPLES)
    played = [
        Played(
            SimpleNamespace(outcome=Paid),
            SimpleNamespace(names=["pay"], bars=[bars].__getitem__),
            np.full(SAMPLES, trials),
        )
        for bars in (histograms(before, counts), histograms(after, counts))
    ]
    change = measure.of(after).astype(float) - measure.of(before)
    sums, squares = ((counts @ change**power)[None, :, None] for power in (1, 2))
    columns = [Column(batch, np.arange(SAMPLES)) for batch in (0, 1)]
    return Paired(played, np.full((2, SAMPLES), trials), sums, squares, columns, [(0, 1)], [measure])


def apart(first, second):
    """Two sides that pairing does not tie together."""
    before, after = np.meshgrid(first[0], second[0], indexing="ij")
    return before.ravel(), after.ravel(), np.outer(first[1], second[1]).ravel()


HITS, HIT_CHANCES = SHAPES["hits"]
PAIRS = {
    "one more die": (np.tile(HITS, 2), np.append(HITS, HITS + 1), np.append(HIT_CHANCES * 2 / 3, HIT_CHANCES / 3)),
    "unrelated": apart(SHAPES["hits"], shape(STEPS[:20], 0.8 ** STEPS[:20])),
    "a likelier jackpot": (np.array([0, 0, 50_000]), *shape([0, 50_000, 50_000], [1, 3.5e-4, 5e-5])),
    "rare losses": apart(SHAPES["rare losses of any size"], shape([0, 3], [1, 1e-4])),
    "a rare swing": (np.tile(HITS, 2), np.append(HITS, 0 * HITS), np.append(HIT_CHANCES * 0.997, HIT_CHANCES * 0.003)),
}


@pytest.mark.parametrize("trials", SIZES)
def test_a_probability(trials):
    """Worked out exactly, at 600 chances from far rarer than one event up to nearly certain."""
    rare = np.geomspace(0.01 / trials, 0.5, 300)
    chances, seen = np.append(rare, 1 - rare), np.arange(trials + 1)
    low, high = intervals.wilson(seen / trials, np.full(len(seen), float(trials)))
    fewest, most = high.searchsorted(chances), low.searchsorted(chances, "right") - 1
    held = stats.binom.cdf(most, trials, chances) - stats.binom.cdf(fewest - 1, trials, chances)
    print(f"\ncoverage, probability, {trials}: {held.mean():.1%}, at worst {held.min():.1%}", end="")
    assert held.mean() >= 0.95
    assert held.min() >= 0.91  # A count moves in whole steps, so the coverage dips at some chances.


@pytest.mark.parametrize("kind", SHAPES)
@pytest.mark.parametrize("name", ["pay", "pay.p1", "pay.median", "pay.p99", "pay.sd"])
def test_an_average_or_a_quantile(name, kind):
    for trials in SIZES:
        _, low, high = estimated(name, *SHAPES[kind], trials)
        assert_covers(f"{name}, {kind}, {trials}", low, truth_of(name, *SHAPES[kind]), high)


@pytest.mark.parametrize("kind", PAIRS)
@pytest.mark.parametrize("name", ["pay>=4", "pay", "pay.median", "pay.p99", "pay.sd"])
def test_a_difference(name, kind):
    before, after, chances = PAIRS[kind]
    truth = truth_of(name, after, chances) - truth_of(name, before, chances)
    for trials in SIZES:
        found = paired(name, before, after, chances, trials)
        change, error = found.difference, found.error()
        assert_covers(f"change in {name}, {kind}, {trials}", change - error, truth, change + error)


def test_an_average_of_many_trials_is_no_wider_than_it_need_be():
    values, chances = SHAPES["rolls until a success"]
    _, low, high = estimated("pay", values, chances, 1_000_000)
    deviation = np.sqrt(values**2 @ chances - (values @ chances) ** 2)
    assert np.median(high - low) / 2 == pytest.approx(intervals.Z * deviation / 1000, rel=0.01)


@pytest.mark.parametrize("trials", [3, 100, 10_000])
def test_nuyen_behave_as_hits_do(trials):
    values, chances = SHAPES["rare losses of any size"]
    hits, nuyen = (np.array(estimated("pay", scale * values, chances, trials)) for scale in (1, 1000))
    np.testing.assert_allclose(nuyen, 1000 * hits)
    before, after, chances = PAIRS["rare losses"]
    hits, nuyen = (paired("pay", scale * before, scale * after, chances, trials).error() for scale in (1, 1000))
    np.testing.assert_allclose(nuyen, 1000 * hits)


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.99])
@pytest.mark.parametrize("z", [intervals.Z, 4.0])
def test_a_quantiles_ranks_are_the_binomials(share, z):
    tail = stats.norm.sf(z)
    for trials in [*range(1, 40), 100, 367, 368, 5000, 300_000, 10**7, 10**9]:
        low, high = intervals.ranks(trials, share, z)
        slack = 2 if trials * share * (1 - share) > 300**2 else 0
        assert 0 <= stats.binom.ppf(tail, trials, share) - low <= slack
        assert 0 <= high - stats.binom.isf(tail, trials, share) - 1 <= slack


@pytest.mark.parametrize("name", ["pay>=4", "pay", "pay.median"])
@pytest.mark.parametrize("comparisons", [1, 20])
def test_equal_sides_seldom_get_a_verdict(name, comparisons):
    for trials in SIZES:
        found = paired(name, *apart(SHAPES["hits"], SHAPES["hits"]), trials)
        words = verdicts(found.difference, found.error(intervals.z_for(comparisons)), False, found.measures)
        allowed = stats.binom.isf(1e-4, SAMPLES, 0.05 / comparisons) if trials > 3 else 0
        assert (words != UNCLEAR).sum() <= allowed


def simulated(analysis, seeds, trials, *args, **request):
    return [analysis(*args, **request, method="simulate", trials=trials, seed=seed) for seed in range(seeds)]


def ends(results, prefix=""):
    return (np.array([each.table[prefix + end] for each in results]) for end in ("low", "high"))


@pytest.mark.parametrize("trials", [5, 100, 3000])
def test_odds_from_end_to_end(trials):
    request = {"settings": {"tn": "4,24"}, "metrics": ["success", "successes", "successes.p99"]}
    low, high = ends(simulated(simcore.odds, 60, trials, "tn-test", **request))
    for column, row in enumerate(simcore.odds("tn-test", **request).table.itertuples()):
        assert_covers(f"odds, {row.metric}, TN {row.tn}, {trials}", low[:, column], row.estimate, high[:, column])


@pytest.mark.parametrize(("tn", "trials"), [(5, 20), (5, 5000), (24, 1000)])
def test_a_conversion(tn, trials):
    settings = {"pool": 8, "tn": tn}
    (exact,) = simcore.convert("tests", settings).table.itertuples()
    chances = stats.binom.sf(np.arange(12), 8, 1 / 3)
    results = simulated(simcore.convert, 20, trials, "tests", settings)
    low, high = ends(results, "difference_")
    truth = np.array([chances[each.table["match"] - 1] for each in results]) - exact.estimate
    assert_covers(f"conversion's difference, TN {tn}, {trials}", low, truth, high)
    low, high = ends(results, "match_")
    assert_covers(f"conversion's match, TN {tn}, {trials}", low, exact.match, high)


@pytest.mark.parametrize("trials", [20, 2000, 50_000])
@pytest.mark.parametrize(
    ("tn", "aim"),
    [(6, {"targets": "success>=70%"}), (18, {"targets": "successes>=0.0115"}), (3, {"maximize": "successes=3"})],
)
def test_solve_is_right_or_says_that_it_may_not_be(tn, aim, trials):
    request = {"settings": {"tn": tn}, "vary": {"pool": "1..12"}} | aim
    right = simcore.solve("tn-test", **request).answer
    results = simulated(simcore.solve, 30, trials, "tn-test", **request)
    sure = [not any(word in each.blocks()[0].text for word in ("seems", "is seen to")) for each in results]
    misled = [own and each.answer != right for own, each in zip(sure, results, strict=True)]
    assert_covers(f"solve, {aim}, {trials} (sure in {np.mean(sure):.0%})", misled, 0, misled)
    assert np.mean(sure) > 0.5 or trials < 50_000


@pytest.mark.parametrize(
    ("tns", "trials", "seeds"),
    [
        pytest.param(tns, trials, seeds, marks=[pytest.mark.slow] * (seeds > 6))
        for tns, trials in [([3, 4, 5], 10), ([3, 4, 5], 2000), ([20, 23, 26], 300), ([20, 23, 26], 30_000)]
        for seeds in (6, 100)
    ],
)
def test_sobol_indices(tns, trials, seeds):
    ranges = {"pool": [2, 4, 6], "tn": tns}
    grid = simcore.odds("tn-test", ranges, metrics="success").table["estimate"].to_numpy().reshape(3, 3)
    results = simulated(simcore.sensitivity, seeds, trials, "tn-test", ranges, global_=True)
    tables = [SimpleNamespace(table=each.table.sort_values("setting")) for each in results]
    total = [grid.var(axis=axis).mean() / grid.var() for axis in (0, 1)]
    alone = [grid.mean(axis=axis).var() / grid.var() for axis in (1, 0)]
    for prefix, truth in (("", total), ("alone_", alone)):
        low, high = ends(tables, prefix)
        assert_covers(f"Sobol {prefix}index, TN {tns[0]}, {trials}", low, np.array(truth), high)


def test_steps_that_get_trials_by_their_need_still_cover():
    """Against exact odds. The first look decides who plays on, and its trials are kept."""
    settings = {"pool": 9, "tn": 9, "opposing": 2, "opposing_tn": 11}
    exact, covered, trials = by_step("exact", settings), [], set()
    for seed in range(60):
        table = by_step("simulate", settings, trials=30_000, seed=seed).loc[exact.index]
        trials |= set(table["trials"])
        for name, start in (("estimate", ""), ("difference", "difference_")):
            covered.append((table[f"{start}low"] <= exact[name]) & (exact[name] <= table[f"{start}high"]))
    assert min(trials) < 10_000 < max(trials) == 30_000
    # The steps of one seed share their trials, so each step is judged by itself.
    for each in (covered[::2], covered[1::2]):
        assert np.sum(each, axis=0).min() >= stats.binom.ppf(1e-4, 60, 0.95)


def by_step(method, settings, **how):
    table = simcore.sensitivity("tn-test", settings, metrics="success", method=method, **how).table
    return table.set_index(["setting", "value"])


def test_no_step_is_less_sure_than_the_widest_with_all_the_trials():
    """`compare` gives both sides all the trials, on the same streams."""
    table = simcore.sensitivity("datasteal", rules="modern", rulings=True, trials=40_000).table
    widths = table["difference_high"] - table["difference_low"]
    widest = table.loc[widths.idxmax()]
    alone = simcore.compare(
        "datasteal",
        rules="modern",
        vary={widest["setting"]: [widest["base"], widest["value"]]},
        metrics="success",
        trials=40_000,
    ).table.iloc[1]
    assert widths.max() == pytest.approx(alone["difference_high"] - alone["difference_low"])
    assert table["trials"].mean() < 25_000
