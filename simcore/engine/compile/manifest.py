"""Kernels that were compiled beforehand, for a place with no compiler, such as a published page.

Digests of syntax trees differ between Python versions, and translating takes seconds there. So a kernel is found by
what it is for, and the manifest holds all else that translating would have told.
"""

import json
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from simcore.engine.declare.origin import origin
from simcore.engine.declare.scenario import Scenario
from simcore.support.errors import BadInput

FILE = "manifest.json"
NEEDS_INSTALLING = "needs the installed simcore. Save your files, and send them to whoever gave you this page."


class Built(NamedTuple):
    digest: str
    library: str
    """The file that holds its machine code."""
    places: list[list[Any]]
    names: list[str]
    shown: list[str]


class Entry(NamedTuple):
    kernel: Built
    reached: list[int]
    """The number of each rule at which a variant can step in."""
    variant: Built | None


_in_force: dict[str, Any] = {}


def use(folder: Path) -> None:
    """From now on nothing is translated or compiled."""
    _in_force.update(json.loads((folder / FILE).read_bytes()), folder=folder)


def key_of(scenario: Scenario, exact: bool) -> str:
    """All rulesets of formulas share their kernels, and each Python file has its own."""
    variant, own = scenario.variant, origin(scenario)
    files = ("formulas" if each.program else each.digest for each in variant.files if variant.house_rules)
    shape = [name for name, _ in groupby(files)]
    return repr((scenario.era, scenario.name, own and own.digest, bool(scenario.stand_ins), exact, shape))


def entry_for(scenario: Scenario, exact: bool) -> Entry | None:
    """None where there is a compiler."""
    if not _in_force:
        return None
    if not (found := _in_force["entries"].get(key_of(scenario, exact))):
        lacking = f"{'exact odds for ' if exact else ''}{scenario.name} under these rules"
        raise BadInput(f"This page was made without {lacking}. That {NEEDS_INSTALLING}")

    def built(digest: str) -> Built:
        own = Built(digest, *_in_force["kernels"][digest])
        return own._replace(library=str(_in_force["folder"] / own.library))

    kernel, reached, variant = found
    return Entry(built(kernel), reached, variant and built(variant))
