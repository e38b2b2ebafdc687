"""The classic game's fixed vocabularies."""

from enum import auto

from simcore.engine import Choice

MOST_RATING = 50


class Color(Choice):
    BLUE = auto()
    GREEN = auto()
    ORANGE = auto()
    RED = auto()


class Subsystem(Choice):
    ACCESS = auto()
    CONTROL = auto()
    INDEX = auto()
    FILES = auto()
    SLAVE = auto()


class Alert(Choice):
    NONE = auto()
    PASSIVE = auto()
    ACTIVE = auto()
    SHUTDOWN = auto()


class Account(Choice):
    NONE = auto()
    USER = auto()
    SECURITY = auto()
    ADMINISTRATOR = auto()


class Attribute(Choice):
    """A persona's four ratings."""

    BOD = auto()
    EVASION = auto()
    MASKING = auto()
    SENSOR = auto()


class Utility(Choice):
    NONE = auto()
    ATTACK = auto()
    ARMOR = auto()
    SHIELD = auto()
    SLEAZE = auto()
    CLOAK = auto()
    CAMO = auto()
    DECEPTION = auto()
    BROWSE = auto()
    READ_WRITE = auto()
    ANALYZE = auto()
    DECRYPT = auto()
    DEFUSE = auto()
    SPOOF = auto()
    VALIDATE = auto()
    ROOT = auto()
    SLASH = auto()
    BURN = auto()
    RELOCATE = auto()
    EVALUATE = auto()


class Level(Choice):
    """Light, Moderate, Serious and Deadly damage."""

    L = auto()
    M = auto()
    S = auto()
    D = auto()


def titled(word: Choice) -> str:
    return "Read/Write" if word is Utility.READ_WRITE else word.name.replace("_", " ").title()


def itemized(base: str, **modifiers: int) -> str:
    """How a TN or a pool was built, for a replay: 'Access 11, utility -6'."""
    return ", ".join([base, *(f"{name.replace('_', ' ')} {value:+}" for name, value in modifiers.items() if value)])


class Exit(Choice):
    """How the decker's connection ended."""

    NOT_YET = auto()
    STOPPED = auto()  # nothing is left to play
    LOGGED_OFF = auto()
    SWITCHED_GRID = auto()
    JACKED_OUT = auto()
    DUMPED = auto()
    COLLAPSED = auto()
    TIMED_OUT = auto()
    MOVED_ON = auto()  # to the next of several linked hosts
