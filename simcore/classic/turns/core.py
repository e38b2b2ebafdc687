"""The whole run, as the scenarios that play one share it. What most actions do not need is compiled apart."""

from simcore.classic import hooks
from simcore.classic.actions.operations import high_end_effect
from simcore.classic.actions.paydata import leave_file, locate_paydata, turn_to_file
from simcore.classic.actions.swap_memory import swap_memory
from simcore.classic.combat import attack_ic, dump_shock, maneuver
from simcore.classic.run.house_rules import follow_house_rules
from simcore.classic.run.settings import RunSettings
from simcore.classic.security.sheaf import fire_those_reached, raise_alert, time_between_visits, wake_triggered
from simcore.classic.security.sheaf_rolling import list_next
from simcore.classic.turns.initiative import decker_initiative, newcomers_join
from simcore.classic.turns.whole_run import play_run
from simcore.engine import Core

_IC = hooks.ACTS, hooks.WATCHES, hooks.TURN_ENDS, hooks.JACKS_OUT, hooks.DECKER_LEAVES
_SHEAF = fire_those_reached, wake_triggered, list_next, raise_alert, time_between_visits
_FIGHTS = newcomers_join, decker_initiative, attack_ic, maneuver, dump_shock
_EXTRAS = high_end_effect, swap_memory, locate_paydata, turn_to_file, leave_file

WHOLE_RUN = Core("2057", RunSettings, ((follow_house_rules,), (*_IC, *_SHEAF, *_FIGHTS, *_EXTRAS), (play_run,)))
