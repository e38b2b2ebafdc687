"""System operations in a run."""

from enum import auto
from typing import Annotated

from simcore.classic.host import HostRatings
from simcore.classic.job.tasks import FURTHER_UPKEEP, UPKEEP, Task
from simcore.classic.readers.hosts import read_host
from simcore.classic.readers.operations import read_task
from simcore.classic.vocabulary import Utility
from simcore.engine import Choice, Settings, ruling, stat


class Interrogations(Choice):
    NET = auto()
    ALL = auto()
    ONE_TEST = auto()


class OperationRules(Settings):
    interrogations: Interrogations = ruling(
        "which of a won test's successes count towards locating something, if one test is not enough"
    )
    account_permits: bool = ruling(
        "an account needs no test for the operations that [operations] has as permitted to it", assumed=True
    )
    administrator_tn: int = stat("TN that an administrator account takes off other operations", 0, 10)
    utility_sizes: Annotated[tuple[int, ...], Utility] = stat("size multiplier; Attack's is for Light damage", 0, 100)
    grid: HostRatings = stat("the grid that Redirect Datatrail is tested against", reader=read_host)
    upkeep: Annotated[tuple[Task, ...], range(len(UPKEEP))] = stat(
        "the operations that a decker uses unbidden", default="+".join(UPKEEP), table="operations", each=read_task
    )
    further_upkeep: Annotated[tuple[Task, ...], range(len(FURTHER_UPKEEP))] = stat(
        "those used against a Trace and on coming back",
        default="+".join(FURTHER_UPKEEP),
        table="operations",
        each=read_task,
    )
