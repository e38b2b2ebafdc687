"""A run on a host. Its fights and rarer moves are compiled apart, on another core."""

from simcore.engine import Core
from simcore.modern.actions.on_host import clean, detonate, hide_from_host, spike_ic
from simcore.modern.actions.paydata import stay_for_paydata
from simcore.modern.combat.attacks import attack, jack_out
from simcore.modern.combat.damage import wound
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.security.response import converge
from simcore.modern.turns.house_rules import follow_house_rules
from simcore.modern.turns.links import approach
from simcore.modern.turns.visits import reboot

_FIGHTS = attack, spike_ic, hide_from_host, jack_out, detonate, converge, wound

RUN_ON_HOST = Core("modern", HostSettings, ((*_FIGHTS, approach, reboot, stay_for_paydata, clean, follow_house_rules),))
