"""A deck's memory, and loading utilities into it."""

from simcore.classic.job.tasks import Action
from simcore.engine import Settings, ruling, stat


class MemoryRules(Settings):
    memory_limits: bool = ruling("active memory limits the utilities that are loaded, and storage the paydata")
    swap_action: Action = stat("the action that Swap Memory takes")
