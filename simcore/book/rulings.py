"""A report's rulings: listed once, and linked to under the same names from each section that rests on them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from simcore.engine.declare.sweep import Sweep
from simcore.reporting.blocks import Block, Note, Section, Table
from simcore.reporting.digits import capital
from simcore.reporting.links import link
from simcore.reporting.name_text import value_words
from simcore.reporting.odds_text import rulings_table
from simcore.reporting.setting_text import reading_of, ruling_text, title_of
from simcore.support.files import word

TITLE = "The rulings used"
NOTE = (
    "Where the rules are unclear or silent, simcore has to choose a reading. A section that sets one for itself says "
    "so. A blank is a ruling that no section uses under those rules."
)
MOST_COLUMNS = 2


class Rulings:
    """Those of some sweeps. Each goes by its title, unless the report's `labels` have other words for it."""

    def __init__(self, sweeps: Sequence[Sweep], labels: Mapping[str, str], changes: Collection[str]) -> None:
        """`changes` are the rulesets that it recommends. Their sections say how they differ, and the table does not."""
        self._changes = changes
        self._labels, self._sweeps = {word(name): label for name, label in labels.items()}, _by_era(sweeps)

    def blocks(self) -> list[Block]:
        """One table for each era."""
        tables = (self._table(era, own, overridden=False) for era, own in self._sweeps.items())
        shown = [each for each in tables if each.rows]
        return [Note(NOTE), *shown] if shown else []

    def kept_in(self, section: Section, sweeps: Sequence[Sweep]) -> Section:
        """A report's only section has the tables itself, folded away."""
        tables = (replace(self._table(era, own, overridden=True), aside=True) for era, own in _by_era(sweeps).items())
        blocks = [each for each in section.blocks if not _is_rulings(each)]
        return replace(section, blocks=[*blocks, *(each for each in tables if each.rows)])

    def linked_from(self, section: Section, sweeps: Sequence[Sweep]) -> Section:
        """In place of its own table, a section lists them by name among its settings."""
        eras, lists = _by_era(sweeps), []
        links = {era: {self._title(era, name): f"{era}.{name}" for name in _names_in(own)} for era, own in eras.items()}
        for era, own in links.items():
            if names := "; ".join(link(*each) for each in own.items()):
                lists.append(f"Rulings{f' of the {era} era' if len(eras) > 1 else ''} that this depends on: {names}.")
        anchors = next(iter(links.values()), {})
        blocks = [
            replace(each, rows=[[_linked(str(name), anchors), *rest] for name, *rest in each.rows])
            if isinstance(each, Table) and each.kind == "steps of rulings"
            else each
            for each in section.blocks
            if not _is_rulings(each)
        ]
        return replace(section, blocks=[*blocks, *(Note(each, "settings") for each in lists)])

    def _title(self, era: str, ruling: str) -> str:
        return self._labels.get(word(f"rules.{ruling}")) or title_of(era, f"rules.{ruling}")

    def _table(self, era: str, sweeps: Sequence[Sweep], overridden: bool) -> Table:
        """With many rulesets, one that builds on another shows only its differences, in that one's column."""
        header, *lines = rulings_table(sweeps, overridden).lines
        names, roots = header[1:-1], {sweep.ruleset.name: sweep.ruleset.root for sweep in sweeps}
        proposed = [name for name in names if name in self._changes and not overridden]
        is_wide = len(names) - len(proposed) > MOST_COLUMNS
        homes = {
            name: roots[name] if roots[name] in names and (is_wide or name in proposed) else name for name in names
        }
        kept, rows = [name for name in names if homes[name] == name], []
        for ruling, *values, meaning in lines:
            own = {name: _reading(era, ruling, value) for name, value in zip(names, values, strict=True)}
            for name in (each for each in proposed if homes[each] != each):
                theirs = own.pop(name)
                own[homes[name]] = own[homes[name]] or theirs
            text = ruling_text(era, f"rules.{ruling.partition('.')[0]}")
            source = text.source if text else f"{capital(meaning)}."
            rows.append([self._title(era, ruling), *(_cell(own, homes, home) for home in kept), source])
        header = ["ruling", *map(value_words, kept), "where it comes from"]
        return Table(
            f"Rulings of the {era} era", header, rows, anchors=[f"{era}.{each[0]}" for each in lines], kind="rulings"
        )


def _by_era(sweeps: Sequence[Sweep]) -> dict[str, list[Sweep]]:
    eras = dict.fromkeys(sweep.ruleset.era for sweep in sweeps)
    return {era: [sweep for sweep in sweeps if sweep.ruleset.era == era] for era in eras}


def _names_in(sweeps: Sequence[Sweep]) -> list[str]:
    return [str(row[0]) for row in rulings_table(sweeps, overridden=False).rows]


def _linked(title: str, anchors: Mapping[str, str]) -> str:
    return link(title, anchors[title]) if title in anchors else title


def _reading(era: str, ruling: str, typed: str) -> str:
    """One that a section sweeps has several, and each may be a list."""
    readings = (each.split("+") for each in typed.split(",") if each)
    return "; ".join(", ".join(reading_of(era, f"rules.{ruling}", part) for part in each) for each in readings)


def _cell(readings: Mapping[str, str], homes: Mapping[str, str], home: str) -> str:
    others = [name for name, own in readings.items() if homes[name] == home and own not in ("", readings[home])]
    return "; ".join(filter(None, [readings[home], *(f"{name}: {readings[name]}" for name in others)]))


def _is_rulings(block: Block) -> bool:
    return isinstance(block, Table) and block.kind == "rulings"
