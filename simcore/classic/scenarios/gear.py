"""What programs and subprocessors take: memory, nuyen, and days of programming."""

from enum import auto

from simcore.classic.characters.decker import MOST_ATTRIBUTE
from simcore.classic.characters.sizes import program_size
from simcore.classic.readers.figures import read_level
from simcore.classic.rulings.prices import GearRules, program_price
from simcore.classic.vocabulary import Attribute, Level, Utility
from simcore.dice import MOST_POOL, Dice
from simcore.engine import (
    Choice,
    Impossible,
    Outcome,
    Settings,
    Unused,
    because,
    metric,
    scenario,
    setting,
)


class PersonaProgram(Choice):
    NEW = auto()
    EXISTING = auto()


class Programming(Settings):
    rating: int = setting("the program's rating", 8, 1, MOST_ATTRIBUTE)
    pool: int = setting("the programmer's dice: Computer (Programming)", 10, 0, MOST_POOL, better="higher")
    modifier: int = setting(
        "added to the TN, for a plan or its lack and for the computer used", 0, -20, 20, better="lower"
    )
    rules: GearRules


class ProgrammingResult(Outcome):
    size: int = metric("size in Mp", sought="lower")
    success: bool = metric("the programming test succeeds", better="higher")
    days: int = metric("days of programming; a failure takes the base time", better="lower")


def write(dice: Dice, pool: int, tn: int, base_days: int, out: ProgrammingResult) -> None:
    """Source: Matrix pp. 78-80, VR2.0."""
    successes = dice.successes(pool, tn, label="Programming")
    out.success = successes > 0
    out.days = (base_days + max(successes, 1) - 1) // max(successes, 1)


class NewUtility(Programming):
    utility: Utility = setting("the utility to buy or write", Utility.ROOT)
    level: Level = setting("the damage level of an Attack utility", Level.M, reader=read_level)

    @property
    def size(self) -> int:
        return program_size(self.utility, self.rating, self.rules, self.level)

    @property
    def price(self) -> int:
        return program_price(self.rules, self.size, self.rating)

    def check(self) -> None:
        if self.utility == Utility.NONE:
            raise Impossible("There is no utility called none. Name one, such as utility=root.")

    def unused(self) -> Unused:
        yield from because(
            "it is no subprocessor",
            *(f"rules.{name}" for name in GearRules.fields if name.startswith(("persona", "sub"))),
        )
        if self.utility != Utility.ATTACK:
            yield "level", "only utility=attack has one"


class UtilityResult(ProgrammingResult):
    kilonuyen: int = metric("price in thousands of nuyen, rounded up", sought="lower")


@scenario(rules="sr3")
def utility(p: NewUtility, dice: Dice, out: UtilityResult) -> None:
    """The size and price of a utility such as Root, Slash or Burn, and the days that writing it takes."""
    dice.say(f"{p.utility.name.title()}-{p.rating}: {p.size:,} Mp, {p.price:,} nuyen")
    out.size, out.kilonuyen = p.size, (p.price + 999) // 1000
    write(dice, p.pool, p.rating + p.modifier, p.size * p.rules.programming_days, out)


class NewSubprocessor(Programming):
    program: Attribute = setting("the persona program that it extends", Attribute.MASKING)
    persona: PersonaProgram = setting(
        "whether that program is written with it, or is there already", PersonaProgram.EXISTING
    )

    def unused(self) -> Unused:
        return because("it is no utility", "rules.utility_sizes", "rules.prices")


class SubprocessorResult(ProgrammingResult):
    parts: int = metric("nuyen for parts", sought="lower")


@scenario(rules="sr3")
def subprocessor(p: NewSubprocessor, dice: Dice, out: SubprocessorResult) -> None:
    """The size and parts cost of a persona program's subprocessor, and the days that writing it takes."""
    rules, square = p.rules, p.rating * p.rating
    plain = square * rules.persona_sizes[p.program]
    out.size, out.parts = plain + square * rules.subprocessor_size, square * rules.subprocessor_parts
    to_write = out.size - (plain if p.persona == PersonaProgram.EXISTING else 0)
    write(dice, p.pool, p.rating + rules.subprocessor_tn + p.modifier, to_write * rules.programming_days, out)
