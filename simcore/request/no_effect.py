"""Finds what a question gives for nothing. That is never refused: the answer points it out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from simcore.engine.choose.best_play import BestPlay, ordinary_of
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.compile.sources import names_in
from simcore.engine.declare.cells import distinct_of
from simcore.engine.declare.sweep import Sweep, reason_under, unused_in, values_at
from simcore.house_rules import trying


def point_out(sweeps: Sequence[Sweep], variations: Sequence[Sweep] = ()) -> None:
    """In the notes of the sweeps that one answer shows. It may also play `variations` of them."""
    for sweep in sweeps:
        sweep.without_effect = partial(_told, [each for each in sweeps if each is not sweep], variations)


def _told(others: Sequence[Sweep], variations: Sequence[Sweep], played: Sweep) -> Iterator[str]:
    plays_best = isinstance(played, BestPlay)
    sweep = ordinary_of(played)
    by_presets = chain(*distinct_of(sweep.cells, lambda cell: list(cell.set_by_presets())))
    for path in dict.fromkeys((*sweep.fixed, *sweep.swept, *by_presets)):
        if not (why := _why_idle(sweep, path, plays_best)) or not _why_idle(played, path, False):
            continue
        if all(_why_idle(each, path, plays_best) for each in variations if path in each.fields):
            is_general = all(path in each.fields and _why_idle(each, path, plays_best) == why for each in others)
            yield f"{'' if is_general else _side(sweep, others)}{path} changes nothing: {why}."
    if rules := trying.never_called([played, sweep] if plays_best else [sweep]):
        how = "With ordinary play and with the best found" if plays_best else "With these settings"
        where = f"{how}, {sweep.scenario.name}" if trying.is_reached(sweep) else sweep.scenario.name
        yield f"{where} never calls the house rule of {sweep.ruleset.name} for {rules}."
    if missing := trying.lacking(sweep):
        yield (
            f"{sweep.scenario.name} has no {' or '.join(missing)}. The house rules of {sweep.ruleset.name} read 0 for "
            "that, and cannot set it."
        )


def _side(sweep: Sweep, others: Sequence[Sweep]) -> str:
    if all(each.scenario.name == sweep.scenario.name for each in others):
        return f"Under {sweep.ruleset.name}, "
    return f"In {sweep.scenario.name} under {sweep.ruleset.name}, "


def _why_idle(sweep: Sweep, path: str, plays_best: bool) -> str:
    """Why a setting matters in no cell or, under best play, with no choice that the search would try."""
    if (why := sweep.why_unused(path)) and (sweep.fields.is_foreign(path) or not plays_best):
        return why
    if why and all(reason_under(path, unused) for unused in _unused_by_choices(sweep)):
        return why
    rolls = sweep.fields[path].rolls
    if rolls and names_in(sweep.scenario).isdisjoint([*rolls, path.removeprefix("rules.")]):
        return f"{sweep.scenario.name} makes no roll that it applies to"
    return ""


def _unused_by_choices(sweep: Sweep) -> Iterator[dict[str, str]]:
    """In each cell, with each choice made otherwise. A choice that opens up others is followed further."""
    for position in sweep.positions.tolist():
        menu, opened = Menu(sweep, values_at(sweep.swept, position)), set[str]()
        plays = [Choices()]
        for play in plays:
            alternatives = menu.alternatives(play)
            opened |= {path for path, own in alternatives.items() if own}
            for other in chain(*alternatives.values()):
                if cell := menu.cell(other):
                    yield (unused := dict(unused_in(cell)))
                    if new := {path for path in menu.open.keys() - opened if not reason_under(path, unused)}:
                        opened |= new
                        plays.append(other)
