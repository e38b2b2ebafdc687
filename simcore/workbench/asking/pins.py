"""A pinned answer, and what each change since then does to it, on paired trials.

A pin holds the files as they were read, so an edit to a host or a ruleset is a change like any other.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from simcore.analyses.compare import words
from simcore.analyses.compare.comparison import Comparison
from simcore.engine.choose.best_play import BestPlay, align_plays
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import options
from simcore.engine.stats.metrics import first_metric, typed_measures
from simcore.house_rules.loading import file_of
from simcore.reporting import odds_text
from simcore.reporting.blocks import Lead, Note
from simcore.request.question import Question, check_question, shared_outcome
from simcore.support.errors import BadInput
from simcore.support.files import reading_instead, watching
from simcore.workbench.address import Address, key_of
from simcore.workbench.asking import showing
from simcore.workbench.asking.cards import Card
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title

FILE = ".pinned-answer.json"
MOST_CHANGES = 8
"""With more, they are only weighed together."""


class Pin(NamedTuple):
    address: str
    sentence: str
    files: dict[str, str]


class Side(NamedTuple):
    title: str
    address: Address
    files: Mapping[str, str]


def pin(folder: Folder, address: Address, sentence: str) -> Edit:
    kept = Pin(str(address.seen_as("odds")), sentence, _files_of(folder, address))
    return Edit([folder.write_text(FILE, json.dumps(kept._asdict(), indent=1))])


def unpin(folder: Folder) -> Edit:
    return Edit([folder.write(FILE, None)])


def pinned(folder: Folder) -> Pin | None:
    with suppress(BadInput, ValueError, TypeError):
        return Pin(**json.loads(folder.text(FILE)))
    return None


def card(situation: Situation, address: Address, old: Pin) -> Card:
    sides = list(_sides(situation, address, old))

    def show(result: Comparison | None) -> dict[str, Any]:
        if result is None:
            why = (
                "Change something to see what it does."
                if len(sides) == 1
                else "Only one job, with no sweep and under one ruleset at a time, can be weighed against it."
            )
            return showing.card(situation, [Lead(old.sentence), Note(why)]) | {"pinned": old.address}
        tables = [words.variants_table(result, each) for each in result.measures]
        blocks = [Lead(old.sentence), *tables, Note(words.method(result), "method"), *odds_text.era_note(result.sweeps)]
        return showing.card(situation, blocks) | {"pinned": old.address}

    return Card("pinned", address, show, len(sides), work=lambda question: _compared(situation.folder, sides, question))


def _files_of(folder: Folder, address: Address) -> dict[str, str]:
    with watching() as read:
        _question(folder, address)
    return {folder.name_of(path): text for path, text in read.files.items() if not file_of(path.name)}


def _question(folder: Folder, address: Address) -> Question:
    given = address.seen_as("odds").arguments()
    play = {name: given.get(name) for name in ("play", "aim")}
    return check_question(address.scenario, address.settings, given.get("rules"), None, folder.root, **play)


def _sides(situation: Situation, now: Address, old: Pin) -> Iterator[Side]:
    """The pin, each change to it by itself, and then all of them."""
    then, files = Address.of(old.address), _files_of(situation.folder, now)
    names = dict.fromkeys([*map(key_of, then.settings | now.settings), "rules", "play", "aim"])
    changes = [
        Side(_told(situation, now, name), then.changed({name: now.every(name)}), old.files)
        for name in names
        if now.every(name) != then.every(name)
    ]
    changes += [
        Side(f"{value_title(name)}, as edited", then, old.files | {name: text})
        for name, text in files.items()
        if old.files.get(name, text) != text
    ]
    yield Side("As pinned", then, old.files)
    yield from changes if 1 < len(changes) <= MOST_CHANGES else ()
    if changes or now.scenario != then.scenario:
        yield Side(changes[0].title if len(changes) == 1 else "All the changes together", now, {})


def _told(situation: Situation, now: Address, name: str) -> str:
    value, wording = ",".join(now.every(name)), situation.wording
    if name not in wording.titles:
        plain = {"rules": f"{' and '.join(map(value_title, situation.rules))} rules", "aim": "Another aim"}
        return plain.get(name) or (f"{value_title(value or 'ordinary')} play" if name == "play" else f"No {name}")
    return f"{wording.titles[name]}: {wording.value(name, value) if value else 'as usual'}"


def _compared(folder: Folder, sides: list[Side], question: Address) -> Comparison | None:
    how, sweeps = options(**question.running()), list[Sweep]()
    if len(sides) == 1 or sides[0].address.scenario != sides[-1].address.scenario:
        return None
    for side in sides:
        try:
            with reading_instead({Path(folder.root, name).resolve(): text for name, text in side.files.items()}):
                own = _question(folder, side.address)
                if len(own.sweeps) > 1 or own.sweeps[0].swept:
                    return None
                own.sweeps[0].ruleset = replace(own.sweeps[0].ruleset, name=side.title)
                sweeps += own.as_played(how)
        except BadInput:  # A change may make sense only with another.
            if side in (sides[0], sides[-1]):
                raise
    align_plays([each for each in sweeps if isinstance(each, BestPlay)], 1)
    outcome = shared_outcome([(each.scenario, each.ruleset) for each in sweeps])
    asked = typed_measures(outcome, question.every("metrics")) or first_metric(outcome)
    return Comparison(sweeps, outcome, asked, [], how)
