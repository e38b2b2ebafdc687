"""What `shop` costs beside best play, and how steady its answer is where exhaustive search is out of reach."""

import time

import simcore
from simcore.both_eras.endings import WholeRunResult

AIM = WholeRunResult.usual_aim
TRIPS = (
    ("2057", "street", "average", 50_000, 20),
    ("sr3", "street", "average", 50_000, 20),
    ("sr3", "rookie", "average", 900_000, 60),
    ("modern", "street", "hard", 600_000, 100),
)


def timed(analysis, *arguments, **options):
    began = time.perf_counter()
    return analysis(*arguments, **options).table, time.perf_counter() - began


def shopping():
    print("| rules, decker, host | nuyen, Karma | `shop` | one best-play cell | worst of 4 seeds, behind the best |")
    for rules, decker, host, nuyen, karma in TRIPS:
        job, seeds = {"decker": decker, "host": host}, range(4)
        simcore.odds("datasteal", job, rules=rules, trials=10)
        trips = [
            timed(simcore.shop, "datasteal", job, rules=rules, nuyen=nuyen, karma=karma, seed=each) for each in seeds
        ]
        _, cell = timed(simcore.odds, "datasteal", job, rules=rules, play="best")
        judged = (
            simcore.odds("datasteal", job | table["purchases"][0], rules=rules, metrics=AIM) for table, _ in trips
        )
        aims, seconds = [each.table["estimate"][0] for each in judged], sum(each for _, each in trips) / len(trips)
        print(f"| {rules}, {decker}, {host} | {nuyen:,}, {karma} | {seconds:.1f} s | {cell:.1f} s |", end="")
        print(f" {100 * (max(aims) - min(aims)):.1f} points |")
