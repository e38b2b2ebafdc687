"""Log tracing: what a host's log holds against a decker, and the test that reads it."""

from typing import NamedTuple

from simcore.both_eras.conditions import only_if
from simcore.classic.rulings.logs import LogRules, Precautions, Rounding
from simcore.classic.vocabulary import Account


class Trail(NamedTuple):
    """What one log holds against a decker, and what the investigator brings to it."""

    detection_factor: int
    tally: int
    graceful_logoff: bool
    edited_log: bool
    redirected: bool
    account: int
    combat_rounds: int
    traces_located: int
    traces_completed: int
    right_logs: int
    wrong_logs: int
    delay: int


class Modifiers(NamedTuple):
    """The parts of a Log Trace test's TN."""

    detection_factor: int
    tally: int
    precautions: int
    account: int
    cybercombat: int
    traces: int
    other_logs: int
    delay: int

    def __str__(self) -> str:
        parts = [f"{value:+} {name.replace('_', ' ')}" for name, value in list(self._asdict().items())[1:] if value]
        return ", ".join([f"Detection Factor {self.detection_factor}", *parts])


def tally_modifier(rules: LogRules, tally: int) -> int:
    """Source: the new operations text."""
    if tally <= rules.log_quiet_tally:
        return rules.log_quiet_tn
    if tally <= rules.log_low_tally:
        return rules.log_low_tn
    return -(max(tally - rules.log_usual_tally, 0) // rules.log_tally_step)


def trace_modifier(rules: LogRules, located: int, completed: int) -> int:
    """Source: the new operations text."""
    if completed > 0:
        further = (completed - 1) * rules.log_further_completed_tn
        further += min(located, rules.log_located_traces) * rules.log_further_located_tn
        return -min(rules.log_completed_tn + further, rules.log_most_trace_tn)
    if located > 0:
        return -min(rules.log_located_tn + (located - 1) * rules.log_further_located_tn, rules.log_most_located_tn)
    return 0


def modifiers(rules: LogRules, trail: Trail) -> Modifiers:
    """Source: the new operations text."""
    precautions = only_if(trail.graceful_logoff, 1) + only_if(trail.edited_log, 1) + only_if(trail.redirected, 1)
    if rules.log_precautions == Precautions.ONCE:
        precautions = min(precautions, 1)
    precautions = only_if(rules.log_hides_accounts or trail.account < Account.SECURITY, precautions)
    return Modifiers(
        trail.detection_factor,
        tally_modifier(rules, trail.tally),
        precautions * rules.log_precaution_tn,
        -rules.log_accounts[trail.account],
        -trail.combat_rounds * rules.log_combat_tn,
        trace_modifier(rules, trail.traces_located, trail.traces_completed),
        (trail.wrong_logs - trail.right_logs) * rules.log_reference_tn,
        trail.delay // rules.log_delay_minutes,
    )


def reading_minutes(rules: LogRules, successes: int, needed: int) -> int:
    """Successes beyond those needed divide the base time. Source: the new operations text."""
    shares = 1 + max(successes - needed, 0)
    return (rules.log_minutes + (shares - 1 if rules.log_rounding == Rounding.UP else 0)) // shares
