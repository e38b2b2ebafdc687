"""How long a slider takes to redraw its answer and chart."""

import time
from statistics import median

import simcore

CASES = [
    ("tn-test", None, "pool"),
    ("ransack", None, "pool"),
    ("datasteal", "2057", "detection_factor"),
    ("datasteal", "modern", "host.rating"),
    ("host-build", None, "pool"),
]


def sliders():
    """CPU time of all threads, so that neither a second core nor a busy machine flatters or harms it."""
    print("| scenario | slider | median redraw | slowest of 10 |")
    for scenario, rules, path in CASES:
        explorer = simcore.explore(scenario, rules=rules)
        slider, times = explorer.controls[path].slider, []
        for step in (1, 1, -1, -1, -1, -1, 1, 1, 1, 1):
            before, began = explorer.chart.value, time.process_time()
            slider.value += step
            times.append(time.process_time() - began)
            assert explorer.result
            assert explorer.chart.value != before
        print(f"| `{scenario}`{f', {rules}' * bool(rules)} | `{path}` | {median(times):.3f} s | {max(times):.3f} s |")
