"""Changes to a host's sheaf that can be swept: one step's trigger or IC, or all of them together."""

from collections.abc import Mapping
from typing import Any

from simcore.classic.ic_programs import IcProgram, Menace
from simcore.classic.readers.hosts import MOST_TALLY
from simcore.classic.vocabulary import MOST_RATING
from simcore.engine import Impossible, setting
from simcore.engine.declare.links import extras_of
from simcore.support.plurals import counted

CHANGES = {
    "trigger_shift": setting("added to every trigger step, which stays at 1 or more", 0, -100, 100, better="higher"),
    "ic_shift": setting("added to the rating of all IC, which stays at 1 or more", 0, -20, 20, better="lower"),
    "stepN.trigger": setting("the tally that triggers step N of a written sheaf", "", 1, MOST_TALLY, better="higher"),
    "stepN.rating": setting("the rating of all IC at step N of a written sheaf", "", 1, MOST_RATING, better="lower"),
}


def changes_of(host: Any) -> list[str]:
    return [name for name in extras_of(host) if name in CHANGES or name.startswith("step")]


def _is_rated(program: IcProgram) -> bool:
    return program.rating > 0 and program.type.menace != Menace.DECKER


def with_changes(host: Any, changes: Mapping[str, Any]) -> Any:
    """Steps are numbered as written, and shifts come on top. A step that is moved past another changes places."""
    sheaf, shift, ic_shift = host.sheaf, changes.get("trigger_shift", 0), changes.get("ic_shift", 0)
    if sheaf.rolled:
        return host.changed(sheaf=sheaf.changed(trigger_shift=shift, ic_shift=ic_shift))
    steps = [
        step.changed(tally=max(changes.get(f"step{number}.trigger", step.tally) + shift, 1)) if number else step
        for number, step in enumerate(sheaf.steps)
    ]
    order = sorted(range(len(steps)), key=lambda number: steps[number].tally)

    def moved(program: IcProgram) -> IcProgram:
        rating = min(max(changes.get(f"step{program.step}.rating", program.rating) + ic_shift, 1), MOST_RATING)
        return program.changed(step=order.index(program.step), rating=rating if _is_rated(program) else program.rating)

    programs = sorted(map(moved, sheaf.programs), key=lambda program: program.step)
    changed = sheaf.changed(steps=tuple(steps[number] for number in order), programs=tuple(programs), ic_shift=ic_shift)
    vars(changed).update(_written=sheaf, _order=order)
    return host.changed(sheaf=changed)


def written_tallies(host: Any) -> list[int]:
    """Those that its steps had before any change."""
    steps = vars(host.sheaf).get("_written", host.sheaf).steps
    return [steps[number].tally for number in vars(host.sheaf).get("_order", range(len(steps)))]


def check_changes(host: Any) -> None:
    sheaf = vars(host.sheaf).get("_written", host.sheaf)
    for name in (each for each in changes_of(host) if each.startswith("step")):
        step, _, part = name.partition(".")
        number, last = int(step.removeprefix("step")), sheaf.step_count - 1
        if sheaf.rolled:
            raise Impossible(
                f"This host's sheaf is rolled in each trial, so it has no {step} to change. "
                "Use trigger_shift or ic_shift, or give it a sheaf: simcore host roll makes one."
            )
        if number > last:
            raise Impossible(f"This sheaf has {counted(last, 'trigger step')}, so it has no {step} to change.")
        if (number, part) == (0, "trigger"):
            raise Impossible("step0 is what is there from the start, and has no trigger. The first step is step1.")
        if part == "rating" and not any(each.step == number and _is_rated(each) for each in sheaf.programs):
            raise Impossible(f"This sheaf's {step} has no IC with a rating to change.")
