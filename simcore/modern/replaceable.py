"""The modern rules that a designer's file can replace. Every scenario goes through these.

Their names, arguments and docstrings are a public interface, and so is each name that they use from this module.
"""

from enum import auto

from simcore.both_eras.table_time import RollKind
from simcore.dice import Dice
from simcore.engine import LEFT_OUT, Choice, replaceable
from simcore.modern.rulings.combat import CombatRules, WoundRules
from simcore.modern.rulings.hosts import IntrusionRules
from simcore.modern.vocabulary import Action


class Cause(Choice):
    DEFENSE = auto()
    PATROL = auto()
    RANSACK = auto()


class Reason(Choice):
    IC = auto()
    SLEAZE = auto()


class Sign(Choice):
    SPOTTED = auto()
    ATTACKED = auto()
    DATA_BOMB = auto()


@replaceable(-1000, 1000)
def who_wins(margin: int, by_decker: bool, hits: int = LEFT_OUT, defense: int = LEFT_OUT) -> int:
    """Who wins an opposed test: the net hits of the side that acts. Above 0 it wins; below 0 an attack rebounds.

    `margin` is its `hits` less those of the `defense`. `by_decker` says whether the decker acts, or IC, a host or the
    Foundation.
    Source: SR5.
    """
    return margin


@replaceable(0, 200)
def decker_pool(action: Action, pool: int, marks: int, marked: int) -> int:
    """The dice that the decker rolls for a Matrix action, before teamwork and Edge.

    `action` is HACK, FORCE, RANSACK, INSPECT, DISARM, CRACK, COPY, SPIKE, HIDE or JACK_OUT. `pool` is after wounds,
    noise and all else. They have `marks` on the host, and are `marked` so many times themselves.
    Source: SR5 pp.237-242, and Matrix Search.
    """
    return pool


@replaceable(0, 255)
def defense(dice: Dice, action: Action, pool: int, firewall: int, *, label: str = "Defence") -> int:
    """The hits that stand against a Matrix action of the decker's.

    `action` is as for the decker's pool. The defender has `pool` dice, of which `firewall` come from its Firewall. That
    is 0 where Firewall plays no part, as against CRACK, DISARM, HIDE and JACK_OUT.
    Source: SR5 pp.237-242.
    """
    return dice.hits(pool, label=label)


@replaceable(0, 255)
def ic_roll(dice: Dice, kind: RollKind, pool: int, *, label: str = "IC") -> int:
    """The hits of IC, a host or the Foundation when it acts, or resists damage. Any limit follows.

    `kind` is WATCH as it looks for the decker, ATTACK, or DAMAGE. It has `pool` dice.
    Source: SR5 pp.241 and 247-249, Matrix Search, and Host Creation.
    """
    return dice.hits(pool, label=label)


@replaceable(0, 1000)
def limit(hits: int, most: int) -> int:
    """How a limit caps a roll: the hits that count. It is not asked where limits are off, or Edge pushes one.

    `hits` is those rolled, and `most` the test's limit.
    Source: SR5.
    """
    return min(hits, most)


@replaceable(-200, 200)
def initiative(dice: Dice, is_decker: bool, base: int, count: int) -> int:
    """The initiative of the decker, or of a foe, for a Combat Turn.

    `is_decker` says whose. `base` is the attributes, less wounds, and `count` the dice to add.
    Source: SR5, and pp.247-249 for foes.
    """
    return base + dice.d6(count, label=f"  {base} +")


@replaceable()
def ic_acts(dice: Dice, turn: int, actions: int) -> bool:
    """When IC or a wild foe acts: whether it attacks in a pass that its initiative allows.

    `turn` counts from 1, and it has had `actions` passes in this one.
    Source: SR5 pp.247-249.
    """
    return True


@replaceable(0, 10)
def ic_launch(dice: Dice, turns: int, launched: int) -> int:
    """How much IC an alarmed host launches at the start of a turn, while it has any left.

    `turns` is those that have begun since the alarm, from 0, and `launched` the kinds of IC sent out so far.
    Source: SR5 pp.247-249.
    """
    return 1


@replaceable(0, 1000, uses=("rules.mark_damage",))
def damage(rules: CombatRules, by_decker: bool, attack: int, net_hits: int, marks: int) -> int:
    """The Damage Value of a hit in cybercombat, before it is resisted.

    `by_decker` says who hits. `attack` is their Attack and any bonus, `net_hits` the hit's, and `marks` theirs on the
    target.
    Source: SR5 pp.239 and 247-249.
    """
    return attack + net_hits + rules.mark_damage * marks


@replaceable(0, 100, uses=("rules.wound_boxes",))
def wound_penalty(rules: WoundRules, stun: int, physical: int) -> int:
    """The dice that wounds cost a decker who has any.

    `stun` and `physical` are the boxes filled. It is asked when they may have changed, and not at every roll.
    Source: SR5.
    """
    return stun // rules.wound_boxes + physical // rules.wound_boxes


@replaceable()
def alarm(dice: Dice, sign: Sign, turn: int) -> bool:
    """Whether a quiet host goes on alert, and starts to launch IC.

    `sign` is that it has SPOTTED the decker, been ATTACKED with success, or had its DATA_BOMB go off.
    `turn` counts from 1.
    Source: SR5 pp.231 and 247.
    """
    return True


@replaceable(-1000, 1000)
def overwatch(dice: Dice, cause: Cause, points: int, score: int) -> int:
    """What goes on the Overwatch Score. A number below 0 comes off it.

    `cause` is the DEFENSE against an illegal action, a look by PATROL, or a RANSACK action.
    `points` is the hits or the roll that the rules add for it, and `score` the Overwatch Score before.
    Source: SR5 pp.231-232, and Matrix Search.
    """
    return points


@replaceable()
def patrol_looks(dice: Dice, turn: int, ransacking: bool, overwatch: int = LEFT_OUT) -> bool:
    """When Patrol looks: whether it does, as the decker acts inside its host.

    `turn` counts from 1, through all hosts and visits. It could look at anyone who is `ransacking`, and at any other
    task that is not done silently. `overwatch` is the Overwatch Score.
    Source: Matrix Search.
    """
    return True


@replaceable(0, 10)
def marks(rules: CombatRules, before: int, why: Reason = LEFT_OUT) -> int:
    """The marks on the decker, after IC or a failed Sleaze action has earned the host one.

    `before` is those that it had, and `why` is IC or SLEAZE. IC makes no attack only for a mark that would not come.
    Convergence brings the marks up to `rules.most_marks`.
    Source: SR5 pp.231 and 247-249.
    """
    return min(before + 1, rules.most_marks)


@replaceable()
def enough_marks(dice: Dice, marks: int, net_hits: int, on_file: bool) -> bool:
    """Whether the decker has the marks to go on, after a hack that works. If not, they hack again.

    `marks` counts such hacks on this target, this one included, and `net_hits` is this one's.
    `on_file` says that the target is the file, and not the host.
    Source: SR5 pp.239-240.
    """
    return marks >= 1


@replaceable(0, 100_000)
def ransack_progress(dice: Dice, found: int, hits: int) -> int:
    """How a ransack gets on: its running total after an action.

    `found` is the total before, and `hits` the action's net hits.
    Source: Matrix Search.
    """
    return found + hits


@replaceable(0, 100_000, uses=("rules.ransack_hits",))
def ransack_needed(rules: IntrusionRules, rating: int) -> int:
    """The total at which a ransack has found everything.

    `rating` is the host's, or the device's.
    Source: Matrix Search.
    """
    return rating * rules.ransack_hits


@replaceable(1, 100_000, uses=("rules.item_hits",))
def finding_one_item(rules: IntrusionRules, rating: int) -> int:
    """The hits of a ransack that earn each roll of Edge for one item.

    `rating` is the host's, or the device's.
    Source: Matrix Search.
    """
    return rules.item_hits


@replaceable(0, 255)
def search_risk(risk: int, depth: int, rolls: int, team: int) -> int:
    """The risk of a node search: the dice that the Wild Foundation rolls against each searcher, after each roll.

    `risk` is the pattern's, and `depth` the search's. It has made `rolls` for this candidate, with `team` searchers.
    Source: Host Creation.
    """
    return risk + depth


@replaceable(1, 100_000)
def search_needed(hits: int, hits_per_depth: int, depth: int) -> int:
    """The hits that it takes to find a Node Candidate.

    `hits` and `hits_per_depth` are the candidate's, and `depth` the search's.
    Source: Host Creation.
    """
    return max(hits - hits_per_depth * depth, 1)
