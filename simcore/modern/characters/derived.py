"""What a character sheet comes to: the pool and the limit of each test, with its standing bonuses."""

import math
from typing import Protocol

from simcore.engine import Impossible
from simcore.modern.characters.decker import LIVING_PERSONA, Decker
from simcore.modern.rulings.sheet import DeckerRules, ExplorerRules, IntruderRules
from simcore.modern.vocabulary import D6_IN_HALVES, Attribute, Program, Sim, Specialization, raised_by
from simcore.support.files import key

MONITORS = {"matrix_boxes": "device_rating", "stun_boxes": "willpower", "physical_boxes": "body"}
MOST_BOXES = 50
DEFAULTABLE = "computer", "hacking", "cybercombat"
SPECIALIZED_SKILL = {
    Specialization.HOSTS: "hacking",
    Specialization.FILES: "hacking",
    Specialization.MATRIX_SEARCH: "computer",
    Specialization.EDIT_FILE: "computer",
    Specialization.DATA_BOMBS: "software",
    Specialization.IC: "cybercombat",
}


class HasDecker(Protocol):
    @property
    def decker(self) -> Decker: ...
    @property
    def rules(self) -> DeckerRules: ...


class HasIntruderRules(HasDecker, Protocol):
    @property
    def rules(self) -> IntruderRules: ...


class HasExplorerRules(HasDecker, Protocol):
    @property
    def rules(self) -> ExplorerRules: ...


def runs(p: HasDecker, program: Program) -> bool:
    return not p.decker.resonance and program in p.decker.programs


def program_bonus(p: HasDecker, program: Program) -> int:
    return getattr(p.rules.programs, key(program), 0) if runs(p, program) else 0


def device_rating(p: HasDecker) -> int:
    return _of_persona(p, "device_rating")


def bare_attribute(p: HasDecker, attribute: Attribute) -> int:
    return _of_persona(p, key(attribute))


def _of_persona(p: HasDecker, name: str) -> int:
    if p.decker.resonance:
        getattr(p.decker, LIVING_PERSONA[name])  # The rating follows it, and only what is read counts as used.
    return getattr(p.decker, name)


def matrix_attribute(p: HasDecker, attribute: Attribute) -> int:
    return bare_attribute(p, attribute) + program_bonus(p, raised_by(attribute))


def skill_pool(p: HasDecker, attribute: str, skill: str) -> int:
    """Attribute + skill. Without the skill it is a die less, or no dice where the book allows no defaulting.

    From SR5 p.130.
    """
    if rating := getattr(p.decker, skill):
        return getattr(p.decker, attribute) + rating
    return max(getattr(p.decker, attribute) - p.rules.defaulting_dice, 0) if skill in DEFAULTABLE else 0


def action_pool(p: HasDecker, attribute: str, skill: str, sim: Sim | None = None) -> int:
    """The dice of a Matrix action, in the decker's own sim mode unless another is named. From SR5."""
    pool = skill_pool(p, attribute, skill)
    return pool + p.rules.hot_sim_dice if pool and (p.decker.sim if sim is None else sim) == Sim.HOT else pool


def specialized(p: HasDecker, subject: Specialization) -> int:
    """SR5: the dice that a specialization adds, to a skill that the decker has."""
    has_it = subject in p.decker.specializations and getattr(p.decker, SPECIALIZED_SKILL[subject])
    return p.rules.specialization_dice if has_it else 0


def search_help(p: HasDecker) -> int:
    """SR5 p.49: sprites and an Agent help as a team does, by no more dice than the skill."""
    return min(p.decker.sprite_dice + (0 if p.decker.resonance else p.decker.agent_dice), p.decker.computer)


def search_pool(p: HasDecker, analytical_mind: bool | None = None) -> int:
    """Intuition + Computer, and its standing bonuses. From Matrix Search."""
    analytical = p.decker.analytical_mind if analytical_mind is None else analytical_mind
    bonus = search_help(p) + specialized(p, Specialization.MATRIX_SEARCH)
    return action_pool(p, "intuition", "computer") + bonus + (p.rules.analytical_dice if analytical else 0)


def search_limit(p: HasDecker) -> int:
    """SR5 p.241."""
    return matrix_attribute(p, Attribute.DATA_PROCESSING)


def ransack_pool(p: HasIntruderRules, silent: bool) -> int:
    """Before the Search program, which only a host allows. From Matrix Search."""
    return max(search_pool(p) - (p.rules.silent_dice if silent and p.rules.silent_ransack else 0), 0)


def hack_pool(p: HasIntruderRules, on_host: bool, silent: bool) -> int:
    """Hack on the Fly, against a host or a device. SR5: running silent costs dice."""
    pool = action_pool(p, "logic", "hacking") + (specialized(p, Specialization.HOSTS) if on_host else 0)
    return max(pool - (p.rules.silent_dice if silent else 0), 0)


def sneak_pool(p: HasDecker) -> int:
    """SR5 p.241: what resists Matrix Perception."""
    return p.decker.logic + matrix_attribute(p, Attribute.SLEAZE)


def can_roll(p: HasDecker, skill: str) -> bool:
    return bool(getattr(p.decker, skill)) or skill in DEFAULTABLE


def no_defaulting(skill: str) -> Impossible:
    return Impossible(f"This takes the {skill} skill, which allows no defaulting. Use decker.{skill}=1 or more.")


def foundation_dice(p: HasExplorerRules, skill: str) -> int:
    """Logic + skill, for the work of building a host. In the Wild Foundation everyone is in hot sim.

    From Host Creation.
    """
    return action_pool(p, "logic", skill, Sim.HOT if p.rules.foundation_hot_sim else Sim.COLD)


def foundation_pool(p: HasExplorerRules, skill: str) -> int:
    """The same for one who works alone, and so has to have the skill."""
    if not can_roll(p, skill):
        raise no_defaulting(skill)
    return foundation_dice(p, skill)


def mental_limit(p: HasDecker) -> int:
    """SR5."""
    return math.ceil((2 * p.decker.logic + p.decker.intuition + p.decker.willpower) / 3)


def monitor(p: HasIntruderRules, rating: int) -> int:
    """SR5."""
    return p.rules.monitor_boxes + math.ceil(rating / 2)


def boxes(p: HasIntruderRules, name: str) -> int:
    """Of one of the decker's own MONITORS."""
    return p.decker.with_lead(name, monitor(p, getattr(p.decker, MONITORS[name])), 1, MOST_BOXES)


def average_passes(p: HasIntruderRules) -> int:
    """The Complex Actions in a Combat Turn, on an average roll of initiative. From SR5."""
    speed = p.decker.reaction if p.decker.sim == Sim.AR else search_limit(p)
    initiative = speed + p.decker.intuition + D6_IN_HALVES / 2 * p.rules.initiative_dice[p.decker.sim]
    return math.ceil(initiative / p.rules.action_initiative)
