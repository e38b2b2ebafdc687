"""A classic host on the GM's page: its card, the rules to know, and what the GM could change."""

from collections.abc import Iterator

from simcore.both_eras.host_card import Adjustment, HostSummary, KeyRule, raise_or_lower
from simcore.both_eras.readers.own_words import own_words
from simcore.classic.cards.host import card
from simcore.classic.readers.hosts import host_reading, steps_reading
from simcore.classic.readers.sheaf_changes import written_tallies
from simcore.classic.rulings.security import HostChecks
from simcore.classic.rulings.system_tests import HostDice, Ties
from simcore.classic.run.settings import RunSettings
from simcore.classic.vocabulary import Subsystem, titled
from simcore.engine import Lookup
from simcore.engine.declare.links import extras_of

_CHECKS = {
    HostChecks.OPERATION: "At each operation",
    HostChecks.OPERATION_OR_IDLE_TURN: "At each operation, and in a turn with none",
    HostChecks.TURN: "Once a turn",
}
_DICE = {HostDice.SUBSYSTEM: "the rating of the subsystem tested", HostDice.SECURITY: "its Security Value"}
_TO_WIN = {
    Ties.HOST: "more successes than the host",
    Ties.DECKER: "as many successes as the host, and at least one",
    Ties.DECKER_ALWAYS: "as many successes as the host, even if that is none",
}


def summary(p: RunSettings, lookup: Lookup) -> HostSummary:
    reading = host_reading(p.host.name, lookup)
    own = own_words(reading)
    is_files_sheaf = reading and reading.values.get("sheaf") == p.sheaf.name
    said = (own if is_files_sheaf else own_words(steps_reading(p.sheaf.name, lookup))).by_tally
    steps = [[str(step["tally"]), ", ".join(step["events"]) or "Nothing"] for step in card("", p).sheaf]
    for step, written in zip(steps[::-1], written_tallies(p.host)[::-1], strict=False):  # Step 0 may be left out.
        step[1] += "".join(f" — {words}" for tally, words in said if tally == written)
    empty = "Its sheaf is rolled afresh for each run." if p.sheaf.rolled else "It has no sheaf."
    job = f"To do here: {', '.join(map(str, p.listed())) or 'nothing'}."
    not_played = [*p.host.not_played.splitlines(), *p.sheaf.not_played.splitlines()]
    return HostSummary(own, str(p.host), steps, [job] if steps else [empty, job], not_played)


def key_rules(p: RunSettings) -> Iterator[KeyRule]:
    rules = p.rules
    yield KeyRule(
        f"{_CHECKS[rules.host_checks]}, the host rolls {_DICE[rules.host_dice]} in dice against the decker's "
        "Detection Factor.",
        "host-roll",
    )
    yield KeyRule("The host's successes go on the security tally.", "tally")
    is_opposed = rules.subsystem_opposes or rules.host_dice != HostDice.SUBSYSTEM
    needed = _TO_WIN[rules.ties] if is_opposed else "one success, whatever the host rolls"
    yield KeyRule(f"To win a System Test, the decker needs {needed}.", "successes-to-win")
    if p.is_linked():
        tally = "carries into the next host, and at once sets off every step that it reaches there"
        alert = "An alert carries over." if rules.alert_spreads else "An alert stays behind."
        yield KeyRule(f"The tally {tally if rules.tally_carries else 'starts from 0 in each host'}. {alert}")


def adjustments(p: RunSettings) -> Iterator[Adjustment]:
    host = p.host
    ratings = dict(zip(Subsystem, host.ratings, strict=True))
    for by in (-1, 1, -2, 2, -4, 4, -7, 7):
        verb = raise_or_lower(by)
        yield Adjustment(
            f"{verb} the Security Value from {host.security} to {host.security + by}", {"security": host.security + by}
        )
        yield Adjustment(
            f"{verb} all five subsystem ratings by {abs(by)}", {str(each): ratings[each] + by for each in Subsystem}
        )
    for by in (-1, 1, -2, 2):
        for each in (Subsystem.ACCESS, Subsystem.FILES):
            words = f"{raise_or_lower(by)} the {titled(each)} rating from {ratings[each]} to {ratings[each] + by}"
            yield Adjustment(words, {str(each): ratings[each] + by})
    yield from _of_the_sheaf(p)


def _of_the_sheaf(p: RunSettings) -> Iterator[Adjustment]:
    """Only where no trigger or rating meets its floor of 1, before or after, so that the words are the whole change."""
    given, sheaf = extras_of(p.host), p.sheaf
    triggers = [p.color.least_gap + sheaf.trigger_shift] if sheaf.rolled else [step.tally for step in sheaf.steps[1:]]
    steps = "every trigger step above 0" if any(not each.step for each in sheaf.programs) else "every trigger step"
    for by in (-2, 2, -4, 4, 8):
        if triggers and min(triggers) > 1 and min(triggers) + by >= 1:
            words = f"Add {by} to" if by > 0 else f"Take {-by} off"
            shift = given.get("trigger_shift", 0) + by
            yield Adjustment(f"{words} the tally of {steps}", {"trigger_shift": shift})
    ic = [each.rating for each in sheaf.programs if each.rating]
    for by in (-2, 2):
        if ic and min(ic) > 1 and min(ic) + by >= 1 and not sheaf.rolls_parts():
            shift = given.get("ic_shift", 0) + by
            yield Adjustment(f"{raise_or_lower(by)} the rating of all IC in the sheaf by 2", {"ic_shift": shift})
