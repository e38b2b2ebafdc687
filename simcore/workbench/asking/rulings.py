"""Every ruling that an answer rests on: its plain name, its readings, its source, and how far each reading moves it."""

from typing import Any

from simcore.analyses.sensitivity import words
from simcore.analyses.sensitivity.steps import Steps
from simcore.engine.declare.sweep import used_values
from simcore.engine.stats.verdicts import SAME, UNCLEAR
from simcore.reporting.blocks import Lead, Note
from simcore.reporting.digits import GRID_DECIMALS, capital, signed, typed
from simcore.reporting.setting_text import ruling_text
from simcore.workbench.address import key_of
from simcore.workbench.asking import showing
from simcore.workbench.situation import Situation

_ASSUMED = "No source has this. It is simcore's assumption."


def card(situation: Situation, result: Any) -> dict[str, Any]:
    """Those that move it most come first."""
    steps: Steps = result
    rows, values = words.rows_of(steps, 0), used_values(steps.sweep.cells[0])
    paths = dict.fromkeys([*(row.setting for row in rows), *steps.untried, *steps.beside_the_point])
    rulings = [
        _ruling(situation, steps, path, values[path], [row for row in rows if row.setting == path]) for path in paths
    ]
    notes = [each for each in result.blocks() if isinstance(each, Note) and each.kind != "settings"]
    return showing.card(situation, [Lead(words.finding(steps)), *notes]) | {"rulings": rulings}


def _ruling(situation: Situation, steps: Steps, path: str, value: Any, rows: list[Any]) -> dict[str, Any]:
    whole, wording, measure = ".".join(path.split(".")[:2]), situation.wording, steps.measures[0]
    field, text = steps.sweep.fields[whole], ruling_text(steps.sweep.ruleset.era, whole)

    def reading(row: Any) -> dict[str, Any]:
        change = signed(*words.numbers_of(row, measure)[:3], GRID_DECIMALS) + (
            " points" if measure.is_probability else ""
        )
        is_clear = row.verdict not in (SAME, UNCLEAR)
        return {
            "value": typed(row.value),
            "label": capital(steps.names.get((path, row.value)) or wording.value(path, row.value)),
            "change": change if is_clear else "no change" if row.verdict == SAME else "no clear change",
            "verdict": row.verdict if is_clear else "",
        }

    return {
        "key": key_of(path),
        "title": wording.titles[path],
        "help": "" if text and text.readings else f"{capital(field.help)}.",  # It would name the readings as typed.
        "source": text.source if text else _ASSUMED if field.assumed else "",
        "assumed": field.assumed,
        "given": path in situation.address.settings,
        "now": wording.value(path, value),
        "readings": list(map(reading, rows)),
    }
