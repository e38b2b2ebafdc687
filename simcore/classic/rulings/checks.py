"""What a ruleset's tables must hold for a run to be playable. Kernels check no bounds, and cannot leave a loop."""

from functools import lru_cache

from simcore.classic.ic_programs import Grouping, Menace
from simcore.classic.job.tasks import (
    CHECK_FILE,
    DECRYPT,
    DISARM,
    HIGH_END_EFFECTS,
    LOG_OFF,
    LOOK_AHEAD,
    Action,
    Effect,
    Task,
)
from simcore.classic.rulings.colors import ColorRules
from simcore.classic.rulings.run import RunRules
from simcore.classic.rulings.sheaf import IcTable, RolledIc
from simcore.classic.vocabulary import Account, Color
from simcore.engine import Impossible

# The decker turns to these operations for their effects, and repeats some until they have had them.
_UPKEEP_EFFECTS = {
    LOG_OFF: [Effect.LOGOFF],
    LOOK_AHEAD: [Effect.ANALYZE_SECURITY, Effect.NONE],
    CHECK_FILE: [Effect.ANALYZE_ICON, Effect.NONE],
    DECRYPT: [Effect.DECRYPT],
    DISARM: [Effect.DISARM],
}


@lru_cache(maxsize=64)  # The cells of a sweep share their rules.
def check_tables(rules: RunRules) -> None:
    for name in ("passive_alert_ic", "active_alert_ic"):
        if not getattr(rules, name):
            raise Impossible(f"The table {name} is empty, but an alert rolls its IC there. List at least one IC table.")
    for table, rolled in zip(IcTable, rules.ic_tables, strict=True):
        _check_ic_table(f"[ic_tables] {table}", rolled)
    for color, row in zip(Color, rules.colors, strict=True):
        _check_color(f"[colors.{color}]", row)
    for position, effects in _UPKEEP_EFFECTS.items():
        task = rules.upkeep[position]
        if task.effect not in effects:
            raise Impossible(
                f"In [operations], {task.name} has the effect {task.effect}. "
                f"Deckers use it unbidden, and need it to be {effects[0]}."
            )
        if task.on_grid and position in (DECRYPT, DISARM):
            raise Impossible(f"In [operations], {task.name} deals with a host's IC. It cannot be on_grid.")


def _check_ic_table(place: str, table: RolledIc) -> None:
    if len(table.rows) != (totals := 5 * table.dice + 1):
        raise Impossible(
            f"{place} has {len(table.rows)} rows. It needs {totals}, one for each total of {table.dice}D6."
        )
    if any(not row.type.kind and row.grouping != Grouping.PARTY for row in table.rows):
        raise Impossible(f"{place} has a row of none. Each trigger step needs some IC, so name one in every row.")
    if all(row.grouping in (Grouping.CONSTRUCT, Grouping.PARTY) for row in table.rows):
        raise Impossible(f"{place} has only Constructs and parties. Add a single program for them to be made of.")


def _check_color(place: str, color: ColorRules) -> None:
    for guard in color.file_defenses:
        if guard.grouping != Grouping.NONE:
            raise Impossible(f"In {place}, file_defenses has '{guard.name}'. Each row is a single program, or none.")
    answer = color.security_decker
    if answer.grouping != Grouping.NONE or (answer.type.kind and answer.type.menace != Menace.DECKER):
        raise Impossible(f"In {place}, security_decker is '{answer.name}'. Use a security decker, or none.")


def check_paydata_operations(rules: RunRules) -> None:
    for task, effect in zip(rules.paydata_upkeep, (Effect.LOCATE_PAYDATA, Effect.TRANSFER), strict=True):
        if task.effect != effect or task.on_grid or (effect == Effect.LOCATE_PAYDATA) != (task.needed > 0):
            raise Impossible(
                f"In [operations], {task.name} is used on a host's paydata. It needs the effect {effect}, no on_grid, "
                f"and needed = {1 if effect == Effect.LOCATE_PAYDATA else 0}."
            )


def check_operation(task: Task) -> None:
    """An operation of the decker's plan."""
    place = f"In [operations], {task.operation()}"
    if task.effect in HIGH_END_EFFECTS and task.permitted != Account.NONE:
        raise Impossible(f'{place} goes by its net successes, so it always needs a test. Use permitted = "none".')
    if task.effect == Effect.LOCATE_PAYDATA:
        raise Impossible(f"{task} is no part of a job. For paydata once the job is done, use tactics.greed=3.")
    if task.effect == Effect.DESTROY_NODE and task.action == Action.FREE:
        raise Impossible(f"{place} is repeated until the hardware is gone, so it cannot be a Free Action.")
