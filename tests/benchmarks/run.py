"""Times simcore's public API beside the baselines, in one run: python tests/benchmarks/run.py [PART ...]"""

import os
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import analysis
import baselines
import best_play
import die_by_die
import icepool
import numpy as np
import tune
import waiting
from shop import shopping
from timing import best, per_trial, python, through_api
from workbench import workbench

import simcore
from simcore.dice.narrating import NarratingDice
from simcore.engine.compile import compiler
from simcore.engine.stats.intervals import Z
from simcore.modern.foundation.node_search import hits_to_find
from simcore.request.catalog import scenarios
from simcore.request.question import check_question


def ransack(pool, rating, sneak_pool):
    settings = {"pool": pool, "host.rating": rating, "sneak_pool": sneak_pool, "rules.ransack_opposition": "rating"}
    return "ransack", settings, (pool, rating, sneak_pool)


def node_search(pool, depth, defense):
    settings = {"pool": pool, "defense_pool": defense, "pattern": "sector", "depth": depth, "candidate": "pure"}
    p = check_question("node-search", settings, None, None).sweeps[0].cells[0]
    return "node-search", settings, (p.leader_pool, hits_to_find(p.candidate, depth), p.pattern.risk + depth, defense)


# The kernels were tuned on the first case of each scenario, and on no other.
CASES = [
    *(ransack(*each) for each in ((14, 6, 14), (9, 4, 11), (19, 8, 17))),
    *(node_search(*each) for each in ((12, 5, 12), (10, 6, 15), (17, 7, 9))),
    ("tally", {"host": "knight-9", "detection_factor": 5, "subsystems": "access+index+files+files"}, ()),
    ("log-trace", {"pool": 8, "detection_factor": 6, "tally": 12}, ()),
]


def kernels():
    print("| scenario | NumPy | plain Numba | simcore, 1 core | times faster | 2 cores against 1 |", end="")
    print(" NumPy with tables | times faster |")
    for scenario, settings, case in CASES:
        in_numpy, in_numba = (getattr(baselines, f"{scenario.replace('-', '_')}_{kind}") for kind in ("numpy", "numba"))
        plays = partial(in_numpy, kind=baselines.Binomials), in_numba, partial(in_numpy, kind=baselines.Tables)
        (numpy, numba, tables), counts = zip(
            *(per_trial(lambda n, play=play, case=case: play(n, *case), 1_000_000) for play in plays), strict=True
        )
        trials = 20_000_000 if numpy > 300 else 200_000_000
        one, two = (per_trial(through_api(scenario, settings, list(counts[0]), n), trials)[0] for n in (1, 2))
        check_same_game(scenario, settings, counts)
        print(f"| `{scenario}` {case or ''} | {numpy:.0f} ns | {numba:.0f} ns | {one:.1f} ns |", end="")
        print(f" {min(numpy, numba) / one:.1f} | {one / two:.2f} | {tables:.1f} ns | {tables / one:.1f} |")


def check_same_game(scenario, settings, counts):
    """Each baseline's mean of each metric is within five standard errors of simcore's, from as many trials."""
    ours = simcore.odds(scenario, settings, metrics=list(counts[0]), trials=1_000_000, method="simulate").table
    for row in ours.itertuples():
        error = 2**0.5 * (row.high - row.low) / 2 / Z
        for theirs in counts:
            mean = np.average(np.arange(baselines.BINS), weights=theirs[row.metric])
            assert abs(mean - row.estimate) < 5 * error, (scenario, row, mean)


def runs():
    print("| scenario | rules | die by die | simcore, 1 core | times faster | 2 cores against 1 |")
    for decker, host, rules in (("street", "average", "2057"), ("pro", "knight-9", "2057"), ("elite", "hard", "sr3")):
        die_by_die.compare("datasteal", {"decker": decker, "host": host}, "turns", 500_000, rules)
    for settings in ({"decker": "street", "host": "average"}, {"decker": "elite", "host": "hard"}):
        die_by_die.compare("datasteal", settings, "turns", 2_000_000, "modern")
    for settings in ({"decker": "pro"}, {"decker": "street", "pattern": "sector"}):
        die_by_die.compare("host-build", settings, "encounters", 50_000, "modern")


FORMULAS = {
    "tally": '[replace]\ntally = "max(points - 0 * successes, 0)"',
    "decay": 'counters = ["failures"]\n[[when]]\nmoment = "test-fails"\nset.failures = "failures + 1"\n'
    '[[when]]\nmoment = "turn-ends"\nif = "failures = 0"\nset.tally = "tally - 0"\n'
    '[[when]]\nmoment = "turn-ends"\nset.failures = "0"',
}


def formulas():
    """Each takes a house rule's steps and changes nothing, so that the same runs are timed."""
    print("| `datasteal` | plain | a formula on the tally | three rules at moments |")
    for decker, host in (("street", "average"), ("pro", "knight-9"), ("elite", "hard")):
        with TemporaryDirectory() as folder:
            for name, text in FORMULAS.items():
                Path(folder, f"{name}.toml").write_text(f'base = "2057"\n{text}')
            plain, *others = (
                per_trial(through_api("datasteal", {"decker": decker, "host": host}, None, 1, rules), 500_000)[0]
                for rules in ("2057", *(Path(folder, f"{name}.toml") for name in FORMULAS))
            )
        print(f"| {decker}, {host} | {plain:,.0f} ns |", *(f"{each / plain:.2f} times |" for each in others))


class Counting(NarratingDice):
    draws = 0

    def draw(self, *arguments, label=""):
        Counting.draws += 1
        return super().draw(*arguments)


def floors():
    """Every scenario on its defaults, against the cost of its random words alone."""
    word, _ = per_trial(baselines.words, 200_000_000)
    print(f"| scenario | for a trial | words | times their cost, at {word:.2f} ns a word |")
    for each in scenarios():
        cell, Counting.draws = check_question(each.name, {}, each.default_rules, None).sweeps[0].cells[0], 0
        for trial in range(100):
            dice = Counting(0, trial)
            dice.hush(True)
            each.play(cell, dice, each.outcome())
        if not Counting.draws:  # A price is only a sum.
            continue
        play, words = through_api(each.name, {}, None, 1, each.default_rules), Counting.draws / 100
        taken, _ = per_trial(play, int(3e7 / words))
        print(f"| `{each.name}` ({each.default_rules}) | {taken:,.0f} ns | {words:.1f} | {taken / words / word:.1f} |")


def on_cores(count, run):
    """The time that it takes with the whole process held to some cores, its main thread too."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:count])
    try:
        return best(run, 2)[0]
    finally:
        os.sched_setaffinity(0, every)


def sweeps():
    def many(ratings):
        cells = {"pool": range(1, 101), "sneak_pool": range(1, 101), "host.rating": ratings}
        return simcore.odds("ransack", cells, trials=1e3).table

    def opposed():
        return simcore.odds("hit-test", {"pool": "1..30", "opposing": "1..30"}).table

    def with_icepool():
        pools = [dice @ icepool.Die([0, 0, 1]) for dice in range(1, 31)]
        return [(ours > theirs).probability(True) for ours in pools for theirs in pools]

    print(f"| 30 × 30 opposed pools, exact; with icepool | {best(opposed)[0]:.3f} s; {best(with_icepool)[0]:.3f} s |")
    one, two = (on_cores(count, lambda: many(range(1, 11))) for count in (1, 2))
    print(f"| 100,000 ransack cells of 1,000 trials, on 1 core; on 2 | {one:.2f} s; {two:.2f} s ({one / two:.2f}) |")
    inside, call = [], compiler.Kernel.__call__

    def timed(*arguments):
        began = time.thread_time()
        result = call(*arguments)
        inside.append(time.thread_time() - began)
        return result

    with patch.object(compiler.Kernel, "__call__", timed):
        began = time.process_time()
        many(range(1, 11))
        print(f"| Of that, processor time in kernels | {sum(inside) / (time.process_time() - began):.0%} |")


def growth():
    """Time and peak memory, each in a process of its own, at one size and at ten times that."""
    host = "'Orange-8/11/15/13/13/15'"
    sheaf = "'; '.join(f'{{2 * n}} Probe-3' for n in range(1, 1 + 4 * {}))"
    for title, request in {
        "trials (10⁸)": "'ransack', trials=10**8 * {}",
        "cells (10,000)": "'ransack', dict(pool='1..100', sneak_pool='1..100', overwatch=range({})), trials=1000",
        "sheaf steps (4)": f"'datasteal', {{{{'host': {host}, 'host.sheaf': {sheaf}}}}}, trials=10**6",
    }.items():
        peak = "int([line for line in open('/proc/self/status') if 'VmHWM' in line][0].split()[1]) / 1024"
        script = "import simcore, time, pandas; t = time.perf_counter(); simcore.odds({}).table; "
        script += f"print(f'{{{{time.perf_counter() - t:.2f}}}} s,', round({peak}), 'MB', end='')"
        small, large = (python("-c", script.format(request.format(times))) for times in (1, 10))
        print(f"| {title} | {small} | {large} |")


def long_lines():
    """A host's reader takes no longer over two long lines than over 32 short ones."""
    starts = ["Red-9/12/13/14/15/16\n4 ", "Red-9/12/13/14/15/16\n\n", "Rating 5\n", "Rating 5\nIC: "]
    pieces = ["a ", "1 ", "1/", "Killer ", "paydata ", " // ", " ", "(", "#", "9 Mp ", "1; ", "dp,"]

    def read(start, piece, length, lines):
        with suppress(simcore.BadInput):
            simcore.show_host(start + f"x{piece * (length // len(piece))}x\n" * lines)

    long, short = (
        max(best(partial(read, *case, *size))[0] for case in product(starts, pieces)) for size in ((4800, 2), (300, 32))
    )
    print(f"| The slowest host text of 9,600 characters, in 2 lines; in 32 | {long:.2f} s; {short:.2f} s |")


COMMANDS = [
    "--help",
    "list",
    "describe datasteal",
    "replay datasteal",
    "host roll",
    "odds tn-test",
    "odds ransack",
    "odds ransack --format json",
    "odds datasteal",
    "odds datasteal --rules modern",
    "compare datasteal --rules 2057 --rules modern",
    "solve refactor --vary pool=1..30 --target success>=50%",
    "sensitivity datasteal decker=pro host=hard",
    "convert hosts --rules 2057 --rules modern",
    "audit ransack --rules modern",
]


def commands():
    print(f"| `import numba, pandas` | {best(lambda: python('-c', 'import numba, pandas'))[0]:.2f} s |")
    for command in COMMANDS:
        words = command.split()
        seconds, _ = best(lambda words=words: python("-m", "simcore", *words), 1 if len(words) > 3 else 3)
        print(f"| `simcore {command}` | {seconds:.2f} s |")


PARTS = (
    {
        part.__name__: part
        for part in (kernels, runs, formulas, floors, sweeps, growth, long_lines, commands, workbench, shopping)
    }
    | analysis.PARTS
    | best_play.PARTS
    | tune.PARTS
    | waiting.PARTS
)

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
        print()
