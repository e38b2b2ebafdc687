"""The stopwatch that all benchmarks share."""

import subprocess
import sys
import time
from functools import cache
from unittest.mock import patch

import simcore
from simcore.engine.compile import sources


def retranslating():
    """While this lasts, kernels are built from the rules as they are patched."""
    fresh = {name: cache(getattr(sources, name).__wrapped__) for name in ("source_of", "_parts_of")}
    return patch.multiple(sources, **fresh, remembered=lambda _, work_out: work_out())


def best(run, repeats=3):
    """The shortest time of a few runs, after one that compiles, and the last result."""
    run()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - began)
    return min(times), result


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def per_trial(play, trials):
    seconds, mean = best(lambda: play(trials))
    return 1e9 * seconds / trials, mean


def through_api(scenario, settings, metric, workers, rules=None):
    def play(trials):
        result = simcore.odds(
            scenario, settings, rules=rules, metrics=metric, trials=trials, method="simulate", workers=workers
        )
        return result.table["estimate"].iloc[0]

    return play
