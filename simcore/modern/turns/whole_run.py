"""A Combat Turn of a run on a host."""

from simcore.both_eras.initiative import has_action, use_action
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern import replaceable
from simcore.modern.actions.on_host import (
    clean,
    do_task,
    hide_from_host,
    ransack_for_file,
    spike_ic,
    task_defense,
    task_dice,
    would_clean,
)
from simcore.modern.actions.paydata import reckon_overwatch, stay_for_paydata
from simcore.modern.combat.attacks import attack, deals_biofeedback, go_on_full_defense, jack_out
from simcore.modern.combat.damage import resisting_pool
from simcore.modern.combat.deck import reconfigure
from simcore.modern.combat.initiative import begin_turn, goes_first, roll_foe_initiative
from simcore.modern.moments import When
from simcore.modern.rulings.hosts import AlertSearch
from simcore.modern.rulings.links import Errand
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.run.persona import dice_for, note_own_state, penalty
from simcore.modern.run.state import Fate, HostState, Persona, note
from simcore.modern.security.response import converge, hunt
from simcore.modern.tactics.decisions import action_on_host, braves_bomb, hunkers_down, is_done, task_in_hand
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.turns.house_rules import after_action
from simcore.modern.vocabulary import D6_IN_HALVES, DICE_PER_HIT, Action, Attribute


def weigh_bomb(p: HostSettings, me: Persona, known: Knowledge) -> None:
    """Assumed: the decker reckons on 3.5 for each D6 of damage, and on a hit from every third die that resists."""
    boxes = max(D6_IN_HALVES * known.data_bomb // 2 - resisting_pool(p, me, False) // DICE_PER_HIT, 0)
    filled, monitor = (me.stun, p.stun_boxes) if p.technomancer else (me.matrix_damage, p.matrix_boxes)
    pool, defense = dice_for(p, me, Action.DISARM, p.disarm_pool), p.rules.file_dice * known.data_bomb
    known.suspects_bomb = not braves_bomb(p.tactics, pool, defense, 100 * (filled + boxes) // monitor)


def look_around(p: HostSettings, me: Persona, known: Knowledge, host: HostState) -> None:
    """Assumed: the decker sees what IC runs, which of it holds a link-lock, and whether it has seen them."""
    note_own_state(p, me, known)
    if known.suspects_bomb and known.found and not p.rules.bomb_destroys_file:
        weigh_bomb(p, me, known)
    known.task = task_in_hand(p.tactics, known)
    known.task_pool = task_dice(p, me, known)
    known.task_defense = task_defense(p, known, p.host.rating)  # They know its rating, and not its Firewall.
    if known.alarmed:
        known.actions_left = 1 + (max(me.score, 0) + p.action_initiative - 1) // p.action_initiative
    known.spotted, known.bears_mark = known.alarmed and host.spotted, me.marks > 0
    known.can_hide = known.spotted and me.marks == 0 and me.locks == 0 and dice_for(p, me, Action.HIDE, p.hide_pool) > 0
    known.dice_behind = p.ic_lead + me.lost[Attribute.FIREWALL] + penalty(p, me)
    known.first_ic = known.locking_ic = NONE
    known.faces_biofeedback = False
    for place in range(host.launched):
        if host.ic[place].running and deals_biofeedback(p, p.ic[host.ic[place].kind]):
            known.faces_biofeedback = True
        if host.ic[place].running and known.first_ic == NONE:
            known.first_ic = place
        if host.ic[place].locking and known.locking_ic == NONE:
            known.locking_ic = place


def _parting(p: HostSettings, known: Knowledge) -> str:
    if known.looting:
        return "gives up on the rest of the paydata, and leaves"
    if known.copied:
        return "leaves with the file" if p.errand == Errand.COPY_FILE else "knows the way on, and leaves"
    if p.place and not known.tried:
        return "goes no further"
    return "gives up, and leaves" if known.tried else "does not like the odds, and stays away"


def decker_acts(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5: a Free Action and a Complex Action. Switching silence is a Simple Action, so it leaves no room for one."""
    look_around(p, me, known, host)
    action = action_on_host(p.tactics, known)
    if p.tactics.greed > 0:
        if action == known.task and hunkers_down(p.tactics, known) and would_clean(p, me, known):
            action = Action.WAIT
        reckon_overwatch(p, known, action)
    reconfigure(p, dice, me, known, action)
    known.acted = True
    if action == Action.ENTER:
        dice.say("The decker enters the host.")
        note(me, When.ENTERS_HOST)
        known.inside, known.copied = True, p.errand == Errand.NONE
    elif action == Action.RANSACK:
        ransack_for_file(p, dice, me, known, host)
    elif action == known.task:
        do_task(p, dice, me, known, host)
    elif action == Action.SWITCH_SILENCE:
        dice.say(f"The decker {'stops' if me.silent else 'starts'} running silent.")
        me.silent = not me.silent
    elif action == Action.HIDE:
        hide_from_host(p, dice, me, host)
    elif action == Action.SPIKE:
        spike_ic(p, dice, me, known, host)
    elif action == Action.JACK_OUT:
        jack_out(p, dice, me)
    elif action == Action.LEAVE:
        dice.say(f"The decker {_parting(p, known)}.")
        me.fate = Fate.LEFT
    elif action == Action.DEFEND and not me.defending:
        go_on_full_defense(p, dice, me, False)
    elif would_clean(p, me, known):
        clean(p, dice, me, known, host)
    else:
        dice.say(f"The decker waits{': a host allows one Ransack a turn' if known.ransacked else ' for a fresh turn'}.")
    if me.fate == Fate.ONLINE and host.overwatch >= p.rules.converges_at:
        converge(p, dice, me, known, host)
    if p.paydata_count > 0 and known.copied and me.fate == Fate.ONLINE:
        stay_for_paydata(p, dice, me, known, host)


def is_hunted(p: HostSettings, known: Knowledge, host: HostState) -> bool:
    """Before one of the decker's actions."""
    is_due = p.rules.alert_search == AlertSearch.EACH_PASS or not known.acted
    return host.alarm and not host.spotted and known.inside and is_due


def can_spare_action(p: HostSettings, me: Persona, known: Knowledge) -> bool:
    """Leaving takes one action, and a search one in each turn. Work on the file takes all that there are."""
    one_is_left = me.score > p.rules.interrupt_initiative
    return (is_done(known) and one_is_left) if known.found else known.ransacked


def next_ic(host: HostState) -> int:
    """The place of the IC whose action comes soonest, or NONE. Assumed: tied IC go in the order of the host's list."""
    soonest = NONE
    for place in range(host.launched):
        enemy = host.ic[place]
        if enemy.running and has_action(enemy) and (soonest == NONE or goes_first(enemy, host.ic[soonest])):
            soonest = place
    return soonest


def combat_turn(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5: IC attacks what its host has spotted. Assumed: only inside it, and the decker wins tied initiative."""
    begin_turn(p, dice, me)
    known.acted = known.ransacked = known.cleaned = False
    for place in range(host.launched):
        if host.ic[place].running:
            roll_foe_initiative(p, dice, p.ic[host.ic[place].kind], host.ic[place])
    while me.fate == Fate.ONLINE:
        place = next_ic(host)
        if place != NONE and goes_first(host.ic[place], me):
            use_action(host.ic[place], p.action_initiative)
            if known.inside and host.spotted and replaceable.ic_acts(dice, host.turn, host.ic[place].passes - 1):
                known.can_spare_action = can_spare_action(p, me, known)
                attack(p, dice, me, known, p.ic[host.ic[place].kind], host.ic[place])
        elif has_action(me):
            use_action(me, p.action_initiative)
            if is_hunted(p, known, host):
                hunt(p, dice, me, host)
            decker_acts(p, dice, me, known, host)
        else:
            break
        after_action(p, dice, me, known, host)
    known.alarmed_turns += 1 if known.alarmed else 0
