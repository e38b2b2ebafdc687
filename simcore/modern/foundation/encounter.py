"""One hacker against whatever has caught them in the Wild Foundation."""

from enum import auto

from simcore.both_eras.initiative import has_action, use_action
from simcore.dice import Dice
from simcore.engine import NONE, Choice
from simcore.modern import replaceable
from simcore.modern.combat.attacks import attack, can_hit, data_spike, deploy, go_on_full_defense, hide, jack_out
from simcore.modern.combat.damage import disconnect
from simcore.modern.combat.deck import reconfigure
from simcore.modern.combat.initiative import begin_turn, goes_first, roll_foe_initiative
from simcore.modern.foes import Foe
from simcore.modern.foundation.house_rules import after_action, happens
from simcore.modern.foundation.settings import WildSettings
from simcore.modern.moments import When
from simcore.modern.rulings.encounters import FOE_KINDS, FoeKind
from simcore.modern.run.persona import dice_for, note_own_state
from simcore.modern.run.state import Enemy, Fate, Persona
from simcore.modern.tactics.decisions import action_in_encounter
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import DICE_PER_HIT, Action


class EncounterEnding(Choice):
    WON = auto()
    EVADED = auto()
    RETREATED = auto()
    DUMPED = auto()
    KNOCKED_OUT = auto()
    DEAD = auto()
    TIMED_OUT = auto()


def holds_ground(ending: int) -> bool:
    return ending in (EncounterEnding.WON, EncounterEnding.EVADED)


def is_casualty(ending: int) -> bool:
    return ending in (EncounterEnding.DUMPED, EncounterEnding.KNOCKED_OUT, EncounterEnding.DEAD)


def ending_of(me: Persona, hidden: bool) -> EncounterEnding:
    if me.fate == Fate.ONLINE:
        return EncounterEnding.EVADED if hidden else EncounterEnding.WON
    if me.fate in (Fate.LEFT, Fate.JACKED_OUT):
        return EncounterEnding.RETREATED
    if me.fate == Fate.DUMPED:
        return EncounterEnding.DUMPED
    return EncounterEnding.KNOCKED_OUT if me.fate == Fate.KNOCKED_OUT else EncounterEnding.DEAD


def roll_foe(p: WildSettings, dice: Dice) -> int:
    """Roll on the encounter table, unless it holds only one foe. Assumed."""
    if p.only_foe != NONE:
        return p.only_foe
    kind, left = 0, dice.total(1, p.all_shares, label="Encounter table")
    for row in range(FOE_KINDS):
        left -= p.shares[row]
        kind += 1 if left > 0 else 0
    return kind


def size_up(p: WildSettings, me: Persona, known: Knowledge, foe: Foe, enemy: Enemy) -> None:
    """Assumed: the hacker knows each kind of foe, and so what it does and how well it defends."""
    note_own_state(p, me, known)
    known.spotted, known.berserk = True, me.berserk
    known.can_hide = me.marks == 0 and not enemy.locking and dice_for(p, me, Action.HIDE, p.hide_pool) > 0
    is_helpless = not can_hit(p, foe, enemy)
    known.can_ignore = p.rules.harmless_foes_leave and (is_helpless or not foe.harms)
    known.foe_is_done = is_helpless or enemy.has_hit or (me.held and foe.lock_outlasts)
    help_dice = min(me.helpers_dice // DICE_PER_HIT, p.cybercombat) if me.helpers else 0
    known.dice_behind = foe.intuition + enemy.firewall - dice_for(p, me, Action.SPIKE, p.spike_pool) - help_dice


def hacker_acts(p: WildSettings, dice: Dice, me: Persona, known: Knowledge, foe: Foe, enemy: Enemy) -> bool:
    """Says whether the hacker is rid of the foe without crashing it."""
    size_up(p, me, known, foe, enemy)
    action = action_in_encounter(p.tactics, known)
    reconfigure(p, dice, me, known, action)
    if action == Action.SPIKE:
        data_spike(p, dice, me, foe, enemy, p.spike_pool, p.tactics.edge_kept)
    elif action == Action.HIDE:
        return hide(p, dice, me, p.hide_pool, foe.intuition + enemy.data_processing)[0]
    elif action == Action.DEFEND:
        if known.foe_is_done:
            dice.say(f"{foe.name} has nothing more that it can do, and the decker lets it go.")
            return True
        if not me.defending:
            go_on_full_defense(p, dice, me, False)
    elif action == Action.JACK_OUT:
        jack_out(p, dice, me)
    elif action == Action.WAIT:
        dice.say("The decker has no dice to fight or to jack out with.")
    else:
        dice.say("The decker leaves the Wild Foundation.")
        me.fate = Fate.LEFT
    return False


def encounter(p: WildSettings, dice: Dice, me: Persona, kind: int) -> tuple[EncounterEnding, int]:
    """How an encounter ends, and its Combat Turns. Assumed: it is fought as SR5's cybercombat."""
    foe, enemy, known, turns = p.foes[kind], Enemy(), Knowledge(), 0
    dice.say(f"Encounter at depth {p.depth}: {foe.name}")
    hidden = kind == FoeKind.CRYING_GHOST and not p.rules.ghost_provoked
    dice.say("  It weeps, and is left alone." if hidden else "")
    deploy(enemy, kind, foe.attack, foe.data_processing, foe.firewall)
    happens(p, dice, me, When.IC_WAKES, turns)
    while me.fate == Fate.ONLINE and enemy.running and not hidden:
        if not (has_action(me) or has_action(enemy)):
            if turns == p.rules.turn_cap:
                return EncounterEnding.TIMED_OUT, turns
            turns += 1
            dice.say(f"Turn {turns}")
            happens(p, dice, me, When.TURN_STARTS, turns)
            if me.fate != Fate.ONLINE:
                break
            begin_turn(p, dice, me)
            roll_foe_initiative(p, dice, foe, enemy)
        if goes_first(enemy, me):
            use_action(enemy, p.action_initiative)
            known.can_spare_action = me.score > p.rules.interrupt_initiative
            if replaceable.ic_acts(dice, turns, enemy.passes - 1):
                attack(p, dice, me, known, foe, enemy)
        elif has_action(me):
            use_action(me, p.action_initiative)
            hidden = hacker_acts(p, dice, me, known, foe, enemy)
        after_action(p, dice, me, turns)
        if me.fate == Fate.ONLINE and enemy.running and not (hidden or has_action(me) or has_action(enemy)):
            happens(p, dice, me, When.TURN_ENDS, turns)
    disconnect(p, dice, me)
    return ending_of(me, hidden), turns
