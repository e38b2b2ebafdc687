"""All that a whole run depends on."""

from simcore.both_eras.endings import dumped_keeps_file_ruling
from simcore.both_eras.table_time import TableTimes
from simcore.classic.rulings.combat import CombatRules
from simcore.classic.rulings.damage import DamageRules
from simcore.classic.rulings.deck import DeckRules
from simcore.classic.rulings.high_end import HighEndRules
from simcore.classic.rulings.ic import IcRules
from simcore.classic.rulings.karma import KarmaRules
from simcore.classic.rulings.links import LinkRules
from simcore.classic.rulings.memory import MemoryRules
from simcore.classic.rulings.operations import OperationRules
from simcore.classic.rulings.paydata import PaydataRules
from simcore.classic.rulings.security import SecurityRules
from simcore.classic.rulings.sheaf import SheafRules
from simcore.classic.rulings.system_tests import SystemTestRules
from simcore.classic.rulings.turns import TurnRules


class RunRules(
    SystemTestRules,
    DamageRules,
    DeckRules,
    SheafRules,
    IcRules,
    SecurityRules,
    TurnRules,
    CombatRules,
    OperationRules,
    HighEndRules,
    KarmaRules,
    LinkRules,
    MemoryRules,
    PaydataRules,
    TableTimes,
):
    """A ruling that is added to any topic is here too."""

    dumped_keeps_file: bool = dumped_keeps_file_ruling()
