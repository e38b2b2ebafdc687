"""Paydata: files that are no part of the job, but can be sold."""

from typing import Annotated

from simcore.classic.job.tasks import PAYDATA_UPKEEP, Task
from simcore.classic.readers.operations import read_task
from simcore.classic.vocabulary import Color
from simcore.engine import Settings, ruling, stat


class RolledPaydata(Settings):
    dice: int = stat("D6 for the number of files, each of which is a Paydata Point", 0, 10)
    plus: int = stat("added to that roll", -20, 20)
    size_dice: int = stat("D6 for each file's size", 1, 10)
    size_mp: int = stat("Mp for each pip of that roll", 1, 1000)


class PaydataRules(Settings):
    paydata: Annotated[tuple[RolledPaydata, ...], Color] = stat("the paydata of a host that lists none")
    paydata_nuyen: int = stat("what a Paydata Point sells for", 0, 1_000_000)
    paydata_guards: bool = ruling("each file of rolled paydata rolls a guard of its own on the colour's file_defenses")
    partial_paydata: bool = ruling("a file of paydata that is cut short is worth the share of it that has arrived")
    paydata_upkeep: Annotated[tuple[Task, ...], range(len(PAYDATA_UPKEEP))] = stat(
        "the operations that find paydata and copy it",
        default="+".join(PAYDATA_UPKEEP),
        table="operations",
        each=read_task,
    )
