"""Times simcore's public API beside the baselines, in one run: python tests/benchmarks/run.py [PART ...]"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from unittest.mock import patch

import baselines
import die_by_die
from timing import best, per_trial, retranslating, through_api

import simcore
from simcore.classic import hooks, operations
from simcore.classic.programs import kinds

# scenario: settings, the metric that shows both sides play the same game
CASES = {
    "ransack": ({"pool": 14, "host.rating": 6, "sneak_pool": 14, "rules.ransack_opposition": "rating"}, "actions"),
    "node-search": ({"pool": 12, "defense_pool": 12, "pattern": "sector", "depth": 5, "candidate": "pure"}, "rolls"),
    "tally": ({"host": "knight-9", "detection_factor": 5, "subsystems": "access+index+files+files"}, "tally"),
    "log-trace": ({"pool": 8, "detection_factor": 6, "tally": 12}, "successes"),
}


def kernels():
    print("| scenario | NumPy | plain Numba | simcore, 1 core | times faster | 2 cores against 1 |")
    for scenario, (settings, metric) in CASES.items():
        name = scenario.replace("-", "_")
        others = [per_trial(getattr(baselines, f"{name}_{kind}"), 1_000_000) for kind in ("numpy", "numba")]
        trials = 20_000_000 if others[0][0] > 300 else 200_000_000
        (one, mean), (two, _) = (per_trial(through_api(scenario, settings, metric, n), trials) for n in (1, 2))
        assert all(abs(theirs / mean - 1) < 0.005 for _, theirs in others), (scenario, others, mean)
        (numpy, _), (numba, _) = others
        print(f"| `{scenario}` | {numpy:.0f} ns | {numba:.0f} ns | {one:.1f} ns |", end="")
        print(f" {min(numpy, numba) / one:.1f} | {one / two:.2f} |")


def runs():
    print("| scenario | rules | die by die | simcore, 1 core | times faster | 2 cores against 1 |")
    for decker, host, rules in (("street", "average", "2057"), ("pro", "knight-9", "2057"), ("elite", "hard", "sr3")):
        die_by_die.compare("datasteal", {"decker": decker, "host": host}, "rolls", 500_000, rules)
    for settings in ({"decker": "street", "host": "average"}, {"decker": "elite", "host": "hard"}):
        die_by_die.compare("datasteal", settings, "rolls", 2_000_000, "modern")
    for settings in ({"decker": "pro"}, {"decker": "street", "pattern": "sector"}):
        die_by_die.compare("host-build", settings, "encounters", 50_000, "modern")


def high_end():
    """What the rarer IC and the house operations cost a run that meets none: the same kernel with them cut out."""
    core = ("Access", "Barrier", "Scramble", "Probe", "Tar", "Killer", "Blaster", "Trace", "Black", "Non", "Psycho")
    kept = {code for code, kind in kinds().items() if kind.title.startswith(core)}
    play = through_api("datasteal", {"decker": "rookie", "host": "knight-9"}, "rolls", 1)
    whole, mean = per_trial(play, 2_000_000)
    with ExitStack() as cuts:
        for hook in (each for each in vars(hooks).values() if hasattr(each, "cases")):
            cuts.enter_context(patch.object(hook, "cases", {k: v for k, v in hook.cases.items() if k in kept}))
        cuts.enter_context(patch.object(operations, "house_effect", nothing))
        cuts.enter_context(retranslating())
        bare, same = per_trial(play, 2_000_000)
    assert mean == same
    print(f"| `datasteal` on Knight-9, with and without the high end | {whole:.0f} ns, {bare:.0f} ns |")


def nothing(p, run, dice, task, net):
    pass


def compiling():
    for scenario in ("ransack", "datasteal", "datasteal --rules modern"):
        with TemporaryDirectory() as cache, patch.dict(os.environ, SIMCORE_CACHE_DIR=cache):
            began = time.perf_counter()
            python("-m", "simcore", "odds", *scenario.split(), "--trials", "10")
            print(f"| first `simcore odds {scenario}` | {time.perf_counter() - began:.1f} s |")


def sweeps():
    many = {"pool": range(1, 101), "sneak_pool": range(1, 101), "host.rating": range(1, 11)}
    for title, run in {
        "30 × 30 opposed pools, exact": lambda: simcore.odds("hit-test", {"pool": "1..30", "opposing": "1..30"}).table,
        "100,000 ransack cells of 1,000 trials, 1 core": lambda: (
            simcore.odds("ransack", many, trials=1e3, workers=1).table
        ),
        "the same, 2 cores": lambda: simcore.odds("ransack", many, trials=1e3, workers=2).table,
    }.items():
        print(f"| {title} | {best(run, 2)[0]:.3f} s |")


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def commands():
    with TemporaryDirectory() as folder:
        print(f"| `import numba, pandas` | {best(lambda: python('-c', 'import numba, pandas'))[0]:.2f} s |")
        for command in ("--help", "list", "replay ransack", "odds tn-test", "odds ransack", f"report --out {folder}"):
            seconds, _ = best(lambda command=command: python("-m", "simcore", *command.split()), 2)
            print(f"| `simcore {command.split(' --out')[0]}` | {seconds:.2f} s |")


def memory():
    for trials in (10**6, 10**9):
        peak = "[line for line in open('/proc/self/status') if 'VmHWM' in line][0].split()[1]"
        kilobytes = python("-c", f"import simcore; simcore.odds('ransack', trials={trials}).table; print({peak})")
        print(f"| peak memory, {trials:,} ransacks | {int(kilobytes) / 1024:.0f} MB |")


PARTS = {part.__name__: part for part in (kernels, runs, high_end, compiling, sweeps, commands, memory)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
        print()
