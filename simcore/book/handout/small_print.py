"""What a handout's figures assume, for a reader who has the page and not the program."""

import re
from collections.abc import Iterable
from typing import Any

from simcore.book.handout.sums import Sums
from simcore.both_eras.characters.entries import tidy
from simcore.engine.declare.sweep import Sweep
from simcore.engine.stats.played import worst_of
from simcore.reporting.name_text import value_words
from simcore.reporting.odds_text import cut_short
from simcore.reporting.setting_text import title_of
from simcore.support.notes import Note, as_notes, idle_in
from simcore.version import __version__

_SETTING = r"\b(?:decker|host[0-9]*|rules|tactics)\.[a-z_]+"
_TO_TYPE = re.compile(rf"{_SETTING}|\w=|\bsimcore [a-z]")


def for_reading(sweep: Sweep, notes: Iterable[Note]) -> list[Note]:
    """A note says how things stand, and may go on to say what to type to change that. Such sentences are left out."""

    def named(setting: re.Match[str]) -> str:
        return f"“{title_of(sweep.ruleset.era, setting[0])}”" if setting[0] in sweep.fields else setting[0]

    kept = []
    for note in notes:
        first, *others = re.split(r"(?<=\.) ", re.sub(rf" \((?:see )?{_SETTING}\)", "", note.without_advice()))
        sentences = [re.sub(_SETTING, named, first), *(each for each in others if not _TO_TYPE.search(each))]
        kept.append(Note(" ".join(sentences), note.kind))
    return kept


def decker_notes(sweep: Sweep) -> list[Note]:
    p: Any = sweep.cells[0]
    return as_notes([*p.lacking(), *p.decker.notes()])


def small_print(sums: Sums) -> list[str]:
    sweep, success = sums.sweep, sums.figure(sums.ordinary, "success")
    given = [
        f"{title_of(sweep.ruleset.era, path)} ({tidy(value_words(sweep.values.get(path, value)), 300)})"
        for path, value in sweep.fixed.items()
        if not re.fullmatch(r"decker|host\d*|rules\..*", path)
    ]
    method = (
        f"simcore {__version__} played {int(sums.ordinary.trials[0]):,} runs each way, with seed {sums.options.seed}; "
        f"success is within ±{100 * max(success.high - success.value, success.value - success.low):.1g} points, at 95% "
        "confidence."
    )
    stopped = cut_short(
        worst_of(*(played.cut_short() for played in (sums.ordinary, sums.best, *sums.adjusted.values())))
    )
    # The cards have the decker's notes, and all that is quoted from a host's file.
    elsewhere = *decker_notes(sweep), *idle_in(sweep.notes)
    notes = for_reading(sweep, (note for note in sweep.notes if not note.public and note not in elsewhere))
    return [*(note.text for note in notes), *stopped, *([f"Also set: {', '.join(given)}."] if given else []), method]
