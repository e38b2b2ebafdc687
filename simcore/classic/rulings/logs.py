"""What raises and lowers a Log Trace test's TN, and how long the test takes."""

from enum import auto
from typing import Annotated

from simcore.classic.vocabulary import Account
from simcore.engine import Choice, Settings, ruling, stat


class Precautions(Choice):
    STACK = auto()
    ONCE = auto()


class Rounding(Choice):
    UP = auto()
    DOWN = auto()


class LogRules(Settings):
    log_precautions: Precautions = ruling("whether Graceful Logoff, an edited log and a redirect each raise the TN")
    log_quiet_tally: int = ruling("the highest tally that counts as the quietest; the source skips 5 itself", 0, 100)
    log_located_traces: int = ruling("how many uncompleted traces count beside a completed one", 0, 20)
    log_rounding: Rounding = ruling("how a test's time rounds to whole minutes", assumed=True)
    log_low_tally: int = stat("the highest tally that still raises the TN", 0, 100)
    log_usual_tally: int = stat("the highest tally that leaves the TN alone", 0, 100)
    log_tally_step: int = stat("tally points above that for each -1 TN", 1, 100)
    log_quiet_tn: int = stat("TN added for the quietest tally", 0, 50)
    log_low_tn: int = stat("TN added for a low tally", 0, 50)
    log_precaution_tn: int = stat("TN added for a precaution", 0, 50)
    log_hides_accounts: bool = stat("whether precautions help a decker who used a security or administrator account")
    log_accounts: Annotated[tuple[int, ...], Account] = stat("TN taken off for the decker's best account", 0, 50)
    log_combat_tn: int = stat("TN taken off for each round of cybercombat", 0, 50)
    log_located_tn: int = stat("TN taken off for the first trace that reached its Location cycle", 0, 50)
    log_further_located_tn: int = stat("TN taken off for each further one", 0, 50)
    log_most_located_tn: int = stat("the most taken off for those", 0, 50)
    log_completed_tn: int = stat("TN taken off for the first trace that completed", 0, 50)
    log_further_completed_tn: int = stat("TN taken off for each further one", 0, 50)
    log_most_trace_tn: int = stat("the most taken off for all traces", 0, 50)
    log_reference_tn: int = stat(
        "TN taken off for each right log cross-referenced, and added for each wrong one", 0, 50
    )
    log_most_references: int = stat("the most logs that can be cross-referenced", 0, 20)
    log_delay_minutes: int = stat("minutes of delay for each +1 TN", 1, 10_000)
    log_minutes: int = stat("base time of a Log Trace test, in minutes", 1, 10_000)
