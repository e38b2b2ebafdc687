"""Where designers wait, beside release 0.3.0 in one run; and each newer feature on a small and a large input."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import best

ROOT = Path(__file__).parents[2]
LAST_RELEASE = "aa92bca"
BEST_TIME = """
import simcore, time
times = []
for _ in range(6):
    began = time.perf_counter()
    simcore.odds({}).table
    times.append(time.perf_counter() - began)
print(min(times[1:]))
"""
ANALYSES = (
    "sensitivity datasteal --rulings",
    "tune datasteal decker=rookie,street,pro,elite host=easy,average,hard --like sr3",
    "audit --rules 2057",
)


class Release:
    """Runs one copy of simcore, in a folder and with a cache of its own."""

    def __init__(self, source, folder):
        self.folder = Path(folder)
        self.folder.mkdir()
        self._env = os.environ | {"PYTHONPATH": str(source), "SIMCORE_CACHE_DIR": str(self.folder / "cache")}

    def python(self, *words):
        done = subprocess.run([sys.executable, *words], cwd=self.folder, env=self._env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def seconds(self, command):
        began = time.perf_counter()
        self.python("-m", "simcore", *command.split())
        return time.perf_counter() - began


@contextmanager
def releases():
    with TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", "--prefix=source/", LAST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", scratch], input=archive, check=True)
        both = Release(f"{scratch}/source", f"{scratch}/old"), Release(ROOT, f"{scratch}/new")
        for each in both:
            each.seconds("describe datasteal")  # For the bytecode.
        yield both


def waits():
    with releases() as (old, new):
        print("| what | 0.3.0 | now |")
        for question in ("ransack", "datasteal --rules modern", "datasteal"):
            then, now = (each.seconds(f"odds {question}") for each in (old, new))
            print(f"| The first `simcore odds {question}` | {then:.1f} s | {now:.1f} s |")
        for question, scale, unit in (
            ("'datasteal', metrics='success', trials=500_000, workers=1", 2_000, "ns a trial"),
            ("'hit-test', dict(pool='1..30', opposing='1..30')", 1_000, "ms"),
        ):
            then, now = (scale * float(each.python("-c", BEST_TIME.format(question))) for each in (old, new))
            print(f"| `odds({question})` | {then:,.0f} {unit} | {now:,.0f} {unit} |")
        imports = best(lambda: new.python("-c", "import numba, pandas"), 7)[0]
        then, now = (min(each.seconds("odds ransack") for _ in range(8)) / imports for each in (old, new))
        print(f"| A warm `odds ransack`, over `import numba, pandas` | {then:.2f} | {now:.2f} |")
        for rules, rule in (("2057", "tally"), ("modern", "overwatch")):
            new.seconds(f"variant new {rule} {rule}.py --rules {rules}")
            file = new.folder / f"{rule}.py"
            for edit in ("first", "next"):
                file.write_text(file.read_text().replace("return points", "return points + 1"))
                seconds = new.seconds(f"odds datasteal --rules {rule}.py")
                print(f"| From the {edit} edit of `{rule}` to its answer | | {seconds:.1f} s |")
        print(f"| Then the first `subvert-host goal=0` | {old.seconds('odds subvert-host goal=0'):.1f} s |", end="")
        print(f" {new.seconds('odds subvert-host goal=0'):.1f} s |")


def searches():
    with releases() as both:
        for each in both:
            each.seconds("audit --rules 2057 --trials 100")  # For its kernels.
        for command in ANALYSES:
            print(f"| `{command}` |", *(f"{each.seconds(command):.1f} s |" for each in both), flush=True)


def book():
    with releases() as both:
        for name, each in zip(("0.3.0", "now"), both, strict=True):
            first, warm = (each.seconds("report") for _ in range(2))
            print(f"| `simcore report`, {name}: the first; once compiled | {first:.0f} s; {warm:.0f} s |")


TEN_HOSTS = "+".join(["easy"] * 10)
METRICS = " ".join(f"--metric success-{weight}*dead --metric turns>={weight}" for weight in range(1, 11))
DICE = ",".join(f"d{sides}" for sides in range(4, 21))
FEATURES = {
    "odds datasteal --play best": "odds datasteal decker=street,pro,elite host=easy,average,hard --play best",
    "playbook ransack": "playbook datasteal decker=elite host=hard --rules sr3",
    "odds datasteal --metric success-3*dead": f"odds datasteal {METRICS}",
    "odds tn-test rules.die=d8": f"odds tn-test pool=1..30 tn=2..20 rules.die={DICE}",
    "odds datasteal host=easy+average": f"odds datasteal decker=elite host={TEN_HOSTS} host10.access=6..15",
    "tune ransack --target success>=99%": "tune datasteal decker=street,pro host=easy,average --target success>=50%",
    "handout --rules modern --out small": f"handout decker=elite host={TEN_HOSTS} --format pdf --out large",
}


def features():
    with releases() as (_, new):
        for pair in FEATURES.items():
            new.seconds(pair[0])
            print(" ".join(f"| `{command[:90]}` | {new.seconds(command):.1f} s" for command in pair), "|")


PARTS = {part.__name__: part for part in (waits, searches, book, features)}
