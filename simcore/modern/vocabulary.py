"""The modern game's words, and the largest numbers that a character sheet can hold."""

from collections.abc import Iterable
from enum import auto
from typing import Any

from simcore.engine import NONE, Choice
from simcore.support.files import key

MOST_ATTRIBUTE = 20
MOST_EDGE = 20
MOST_SKILL = 24
MOST_TEAM = 30
MOST_RATING = 30  # of a host
DEEPEST = 10
DAY = 24  # hours
HIGHEST_STEP = 3  # A host's four attributes are its rating, and up to this much more.
ROLLED = "rolled"
MOST_IC = 16
MOST_FOES = MOST_IC + 1  # A host's IC, and its spider.
SKILL_GROUPS = {
    "electronics": ("computer", "software", "hardware"),
    "cracking": ("hacking", "cybercombat", "electronic_warfare"),
}
SKILLS = tuple(skill for group in SKILL_GROUPS.values() for skill in group)

# What a decker expects of the usual dice, when weighing a move.
DICE_PER_HIT = 3
D6_IN_HALVES = 7


class Sim(Choice):
    AR = auto()
    COLD = auto()
    HOT = auto()


class Attribute(Choice):
    ATTACK = auto()
    SLEAZE = auto()
    DATA_PROCESSING = auto()
    FIREWALL = auto()


ATTRIBUTES = len(Attribute)


class Mental(Choice):
    INTUITION = auto()
    LOGIC = auto()
    WILLPOWER = auto()


class Program(Choice):
    DECRYPTION = auto()
    STEALTH = auto()
    TOOLBOX = auto()
    ENCRYPTION = auto()
    EXPLOIT = auto()
    ARMOR = auto()
    BIOFEEDBACK_FILTER = auto()
    SNEAK = auto()
    HAMMER = auto()
    SEARCH = auto()
    BROWSE = auto()


class Specialization(Choice):
    HOSTS = auto()
    FILES = auto()
    MATRIX_SEARCH = auto()
    EDIT_FILE = auto()
    DATA_BOMBS = auto()
    IC = auto()


class Action(Choice):
    HACK = auto()
    FORCE = auto()
    ENTER = auto()
    RANSACK = auto()
    INSPECT = auto()
    DISARM = auto()
    CRACK = auto()
    COPY = auto()
    SPIKE = auto()
    DEFEND = auto()
    WAIT = auto()
    HIDE = auto()
    SWITCH_SILENCE = auto()
    LEAVE = auto()
    JACK_OUT = auto()


class EdgeUse(Choice):
    NONE = auto()
    PUSH = auto()
    PUSH_AFTER = auto()
    SECOND_CHANCE = auto()


EDGE_ADVICE = {
    "none": "Spend no Edge.",
    "push": "Spend Edge to Push the Limit before the roll.",
    "push-after": "Spend Edge to Push the Limit after the roll.",
    "second-chance": "Spend Edge on a Second Chance.",
}


class Biofeedback(Choice):
    NONE = auto()
    STUN = auto()
    FULL = auto()


def raised_by(attribute: int) -> Program:
    """SR5: the program that adds to a Matrix attribute."""
    if attribute == Attribute.ATTACK:
        return Program.DECRYPTION
    if attribute == Attribute.SLEAZE:
        return Program.STEALTH
    return Program.TOOLBOX if attribute == Attribute.DATA_PROCESSING else Program.ENCRYPTION


def limited_by(action: int) -> int:
    """SR5 pp.238-241: the Matrix attribute that is an action's limit, or NONE if nothing is rolled."""
    if action in (Action.HACK, Action.HIDE):
        return Attribute.SLEAZE
    if action in (Action.RANSACK, Action.INSPECT, Action.COPY):
        return Attribute.DATA_PROCESSING
    if action in (Action.FORCE, Action.CRACK, Action.SPIKE):
        return Attribute.ATTACK
    return Attribute.FIREWALL if action in (Action.DISARM, Action.JACK_OUT) else NONE


def titled(word: Choice) -> str:
    return str(word).replace("-", " ").title()


def choice_of(name: str, module: str, words: Iterable[str]) -> Any:
    """A Choice whose words are declared elsewhere. `module` must hold it under `name`, so that it can be pickled."""
    build: Any = Choice
    return build(name, [key(each).upper() for each in words], module=module)
