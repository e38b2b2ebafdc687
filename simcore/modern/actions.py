"""Initiative, and the Matrix actions that a decker takes in any fight."""

from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern.decker import Attribute, Program, Sim
from simcore.modern.foes import Enemy, Foe, harm
from simcore.modern.persona import Actor, Combat, Fate, Persona, attribute, penalty, program, roll, take_matrix_damage
from simcore.modern.pools import PASS
from simcore.modern.rolls import EdgeUse, Limits, edged
from simcore.modern.tactics import edge_for

JACK_OUT_TRIES = 2  # It is a Simple Action.
_SOONER = 1000  # More than any initiative, and than any number of passes.


def roll_initiative(dice: Dice, me: Persona, actor: Actor, base: int, count: int, *, label: str) -> None:
    me.rolls += 1
    actor.initiative, actor.passes = base + dice.d6(count, label=f"{label}'s initiative, {base} +"), 0


def begin_turn(p: Combat, dice: Dice, me: Persona) -> None:
    speed = 0 if p.sim == Sim.AR else attribute(p, me, Attribute.DATA_PROCESSING)
    me.defending, me.nausea = False, max(me.nausea - 1, 0)
    roll_initiative(dice, me, me, p.reflexes + speed - penalty(p, me), p.initiative_dice, label="The decker")


def urgency(actor: Actor) -> int:
    """Whoever has the most acts next: pass by pass, and by initiative within a pass. 0 with no pass left."""
    return (_SOONER - actor.passes) * _SOONER + actor.initiative if actor.initiative > PASS * actor.passes else 0


def limit_of(p: Combat, me: Persona, which: int, bonus: int) -> int:
    return attribute(p, me, which) + bonus if p.rules.limits == Limits.ON else NONE


def net_against(
    p: Combat, dice: Dice, me: Persona, pool: int, limit: int, against: int, with_edge: bool, *, label: str
) -> int:
    """The decker's hits less those rolled `against` them, after any Edge that tactics spend to win the test."""
    pool = max(pool - penalty(p, me), 0)
    use = edge_for(p.tactics, p.edge_points - me.edge_spent if with_edge else 0, pool, limit, against + 1)
    hits, spent = edged(dice, pool, limit, against + 1, p.edge_points, use, label=label)
    me.edge_spent += spent
    me.rolls += 1 + (spent and use != EdgeUse.PUSH)
    return hits - against


def data_spike(p: Combat, dice: Dice, me: Persona, foe: Foe, enemy: Enemy, with_edge: bool) -> int:
    """Returns the defender's hits. A miss costs the decker its net hits, unresisted."""
    dice.say(f"The decker strikes at {foe.name}")
    against = roll(dice, me, foe.defense, label="Defence")
    limit = limit_of(p, me, Attribute.ATTACK, 0)
    net = net_against(p, dice, me, p.spike_pool, limit, against, with_edge, label="Data Spike")
    if net > 0:
        damage = attribute(p, me, Attribute.ATTACK) + net + program(p, me, Program.HAMMER)
        harm(dice, me, foe, enemy, max(damage - roll(dice, me, foe.soak, label=f"Resisting {damage} damage"), 0))
    elif net < 0:
        dice.say("  The attack rebounds.")
        take_matrix_damage(p, dice, me, -net)
    return against


def can_jack_out(p: Combat, me: Persona) -> bool:
    return p.jack_out_pool > penalty(p, me)


def jack_out(p: Combat, dice: Dice, me: Persona) -> None:
    """Only a link-lock resists, and one roll has to beat every one of them."""
    for _ in range(JACK_OUT_TRIES):
        dice.say("The decker tries to jack out" if me.locks else "")
        against = 0
        for _lock in range(me.locks):
            against = max(against, roll(dice, me, me.grip, label="Link-lock"))
        limit = limit_of(p, me, Attribute.FIREWALL, 0)
        if me.locks == 0 or net_against(p, dice, me, p.jack_out_pool, limit, against, True, label="Jack Out") > 0:
            dice.say("The decker jacks out.")
            me.fate, me.locks, me.held = Fate.JACKED_OUT, 0, False
            return
