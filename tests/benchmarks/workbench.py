"""The workbench in Chromium, served and published, beside one native core."""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from timing import best

import simcore

sys.path.append(str(Path(__file__).parents[1]))
from browser import CHROMIUM, Bench, serving

RUNS = ("street", "average", "2057"), ("elite", "hard", "sr3"), ("street", "average", "modern")
CHANGES = {
    "datasteal?decker=street&host=average&rules=2057": "Detection Factor",
    "datasteal?decker=pro&host=hard&rules=modern": "Host Rating",
    "ransack?across=pool": "Dice pool",
}
# Each change comes while the one before it is still sharpening, and has to cancel that.
UNTIL_FIGURES = """async (slider) => {
  const [status, desk] = ["[role=status]", ".desk"].map((each) => document.querySelector(each));
  const times = [];
  for (const step of [1, 1, 1, -1, -1, -1, -1, -1, 1, 1, 1]) {
    const began = performance.now();
    slider.stepUp(step);
    slider.dispatchEvent(new Event("input"));
    do await new Promise((go) => setTimeout(go, 2)); while (desk.classList.contains("waiting"));
    if (status.textContent.startsWith("Out of date")) throw new Error(status.textContent);
    times.push((performance.now() - began) / 1000);
    await new Promise((go) => setTimeout(go, 300));
  }
  return times;
}"""
UNTIL_A_SENTENCE = "document.querySelector('[role=status]')?.textContent.includes('%') && performance.now() / 1000"


def changes(bench, where):
    for question, label in CHANGES.items():
        bench.open(f"#/odds/{question}")
        times = bench.control(f"Slide {label}").evaluate(UNTIL_FIGURES)
        print(f"| {where}, `{question}` | {statistics.median(times):.2f} s; slowest of 11, {max(times):.2f} s |")


def opening(browser, path):
    with browser.new_context() as context:
        (page := context.new_page()).goto(path.as_uri())
        return page.wait_for_function(UNTIL_A_SENTENCE, polling=10).json_value()


def speeds(bench):
    for decker, host, rules in RUNS:
        address = f"#/odds/datasteal?decker={decker}&host={host}&rules={rules}&trials=2000000"
        there, _ = best(lambda address=address: bench.call("csv", address=address), 2)
        settings = {"decker": decker, "host": host}
        here, _ = best(
            lambda own=settings, rules=rules: simcore.odds("datasteal", own, rules=rules, trials=2e6, workers=1), 2
        )
        print(f"| Against one native core: {decker}, {host}, {rules} | {here / there:.2f} |")


def workbench():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = simcore.publish(folder, out=Path(folder, "page.html")).path
        with serving(folder) as address, browser.new_context() as context:
            changes(Bench(context, address), "Served")
        print(f"| Size | {page.stat().st_size / 1e6:.1f} MB |")
        print(
            f"| From opening to first figures | {statistics.median(opening(browser, page) for _ in range(3)):.1f} s |"
        )
        changes(bench := Bench(browser.new_context(offline=True), page.as_uri()), "Published")
        speeds(bench)
