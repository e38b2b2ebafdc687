"""The cards of the preset deckers and hosts that a report uses."""

import re
from collections.abc import Iterator, Sequence

from simcore.both_eras.eras import era_named
from simcore.engine.declare.ruleset import Ruleset, built_in
from simcore.engine.declare.sweep import Sweep
from simcore.reporting.blocks import Block, Note, Table
from simcore.reporting.digits import joined
from simcore.reporting.name_text import value_words
from simcore.request.arguments import listed
from simcore.request.catalog import find_scenario
from simcore.request.deckers import card_of
from simcore.support.errors import BadInput

TITLE, NAME = "The deckers and hosts", "cards"
NOTE = Note("These are the presets as they stand. A section that alters one says so under Settings.")
_KINDS = {"deckers": "decker", "hosts": "host"}
Rows = tuple[tuple[str, str], ...]


def blocks(sweeps: Sequence[Sweep]) -> list[Block]:
    """Rulesets that agree on a preset share its card."""
    cards: dict[tuple[str, str, Rows], list[str]] = {}
    for table, kind in _KINDS.items():
        used = {(_home(sweep.ruleset, table), name): None for sweep in sweeps for name in _presets(sweep, table)}
        for era in dict.fromkeys(ruleset.era for ruleset, _ in used):
            own = [(ruleset, name) for ruleset, name in used if ruleset.era == era]
            for ruleset, name in sorted(own, key=lambda each: list(each[0].values[table]).index(each[1])):
                cards.setdefault((kind, name, _rows(ruleset, kind, name)), []).append(value_words(ruleset.name))
    tables = [
        Table(f"{value_words(name)} {kind} ({joined(list(dict.fromkeys(rules)))})", ["", ""], rows, kind="card")
        for (kind, name, rows), rules in cards.items()
        if rows
    ]
    return [NOTE, *tables] if tables else []


def _home(ruleset: Ruleset, table: str) -> Ruleset:
    return ruleset if ruleset.changed_in.keys() & {table, "decks"} else built_in(ruleset.root)


def _presets(sweep: Sweep, table: str) -> Iterator[str]:
    for path, values in sweep.values.items():
        if sweep.fields[path].table == table:
            names = (name for each in listed(values) for name in str(each).split("+"))
            yield from (name for name in names if name in sweep.ruleset.values[table])


def _rows(ruleset: Ruleset, kind: str, name: str) -> Rows:
    """It has none for a designer's own preset that cannot make a whole run."""
    era = era_named(ruleset.era)
    if not (era.hosts and era.deckers):
        return ()
    try:
        sweep = Sweep(find_scenario("datasteal", ruleset), ruleset, {kind: name})
    except BadInput:
        return ()
    rows = card_of(sweep).lines() if kind == "decker" else era.hosts.card(name, sweep.cells[0]).rows()
    return tuple((title, re.sub(r"(?<=\w) (?=\d|Mp)", "\N{NO-BREAK SPACE}", text)) for title, text in rows)
