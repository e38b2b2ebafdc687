"""A classic decker and deck, what is derived from them, and what makes a build legal."""

import math
from collections.abc import Iterator
from operator import attrgetter
from typing import Annotated, Any

from simcore.both_eras.characters.record import Character
from simcore.both_eras.conditions import only_if
from simcore.classic.readers.figures import read_level
from simcore.classic.rulings.deck import DeckRules, Modes
from simcore.classic.rulings.stock_decks import MOST_MP, NO_DECK, StockDeck, read_deck
from simcore.classic.vocabulary import MOST_RATING, Attribute, Level, Utility, titled
from simcore.engine import NONE, Impossible, Settings, Unused, because, stat
from simcore.engine.declare.binding import assemble
from simcore.engine.declare.reads import twin
from simcore.support.errors import BadInput

MOST_ATTRIBUTE = 24
Attributes = Annotated[tuple[Attribute, ...], 4]

STEALTH = (
    *("detection_factor", "decker", "decker.masking", "decker.sleaze", "decker.mpcp", "decker.deck"),
    *("decker.subprocessor", "decker.installed", "decker.mode", "decker.cuts"),
    *("rules.deck_modes", "rules.mode_percent", "rules.masking_subprocessor"),
)
"""All that Detection Factor depends on."""

_UTILITY_RATINGS = attrgetter(*(each.name.lower() for each in Utility if each != Utility.NONE))
_OF_MODES = (
    *("decker.mode", "decker.cuts", "decker.subprocessor", "decker.installed"),
    *("tactics.fight_mode", "tactics.leaving_mode", "tactics.margin", "tactics.second_maneuver"),
    *("rules.mode_percent", "rules.mode_io_percent", "rules.second_maneuver_percent"),
    *("rules.masking_subprocessor", "rules.hardening_per_box"),
)


def _rating(help: str, low: int = 1) -> Any:
    return stat(help, low, MOST_ATTRIBUTE, better="higher")


def _extra(help: str, high: int = MOST_RATING) -> Any:
    return stat(help, 0, high, default=0, better="higher")


def _of_deck(name: str, help: str, low: int, high: int, **extras: Any) -> Any:
    """A rating that follows the stock deck, unless it is given."""
    return stat(help, low, high, default=lambda decker: getattr(decker.deck, name), better="higher", **extras)


def _stock_mpcp(decker: "Decker") -> int:
    if decker.deck.mpcp == NONE:
        raise BadInput("decker.mpcp is missing: MPCP.", setting="decker.mpcp")
    return decker.deck.mpcp


def _default_cuts(decker: "Decker") -> tuple[Attribute, ...]:
    least_missed = Attribute.EVASION, Attribute.SENSOR, Attribute.BOD, Attribute.MASKING
    return tuple(each for each in least_missed if each not in decker.mode)[: len(decker.mode)]


_ONE_MODE = ("bod", "evasion", "masking", "sensor")
_TWO_MODES = ("masking+bod", "masking+evasion", "masking+sensor")


def _modes_to_try(p: Any) -> Iterator[str]:
    """A subprocessor that the build names keeps its mode."""
    modes = ("none", *_ONE_MODE, *(_TWO_MODES if p.rules.deck_modes == Modes.MATRIX else ()))
    return (mode for mode in modes if all(str(each) in mode for each in p.decker.subprocessor))


def _cuts_to_try(p: Any) -> Iterator[str]:
    others = [str(each) for each in Attribute if each not in p.decker.mode]
    return iter(others if len(p.decker.mode) == 1 else ())


class Decker(Character):
    computer: int = _rating("Computer (Decking) skill")
    intelligence: int = _rating("Intelligence")
    reaction: int = stat("Reaction", 1, MOST_ATTRIBUTE, default=lambda decker: decker.intelligence, better="higher")
    willpower: int = _rating("Willpower")
    body: int = _rating("Body")
    karma: int = _extra("Karma Pool; the presets' is an assumption")
    encephalon: int = _extra("Encephalon rating", 4)
    math_spu: int = _extra("Math SPU rating", 4)
    deck: StockDeck = stat(
        "a row of [decks], for the ratings of the deck that are not given", default=NO_DECK, reader=read_deck
    )
    mpcp: int = stat("MPCP", 1, MOST_ATTRIBUTE, default=_stock_mpcp, better="higher")
    bod: int = _rating("Bod", 0)
    evasion: int = _rating("Evasion", 0)
    masking: int = _rating("Masking", 0)
    sensor: int = _rating("Sensor", 0)
    hardening: int = _of_deck("hardening", "Hardening", 0, MOST_ATTRIBUTE)
    response: int = _of_deck("response", "levels of Response Increase", 0, 10)
    dni: bool = stat("runs on pure DNI", default=False, better="higher")
    io: int = _of_deck("io", "I/O speed, in Mp a turn", 1, 100_000)
    active_memory: int = _of_deck("active_memory", "active memory in Mp; none for no limit", 1, MOST_MP, optional=True)
    storage_memory: int = _of_deck(
        "storage_memory", "storage memory in Mp; none for no limit", 1, MOST_MP, optional=True
    )
    attack: int = _extra("Attack utility")
    attack_level: Level = stat("damage level of the Attack utility", default=Level.M, reader=read_level)
    armor: int = _extra("Armor utility")
    shield: int = _extra("Shield utility")
    sleaze: int = _extra("Sleaze utility")
    cloak: int = _extra("Cloak utility, for combat maneuvers")
    camo: int = _extra("Camo utility, against traces")
    deception: int = _extra("Deception utility")
    browse: int = _extra("Browse utility")
    read_write: int = _extra("Read/Write utility")
    analyze: int = _extra("Analyze utility")
    decrypt: int = _extra("Decrypt utility")
    defuse: int = _extra("Defuse utility")
    spoof: int = _extra("Spoof utility")
    validate: int = _extra("Validate utility")
    root: int = _extra("Root utility")
    slash: int = _extra("Slash utility")
    burn: int = _extra("Burn utility")
    relocate: int = _extra("Relocate utility, which runs at the MPCP if that is lower")
    evaluate: int = _extra("Evaluate utility, for finding paydata; it too runs at the MPCP if that is lower")
    subprocessor: Attributes = stat("the subprocessor to run", default="none")
    installed: Attributes = stat("subprocessors that the mode may activate, if none is named to run", default="none")
    mode: Attributes = stat(
        "the ratings that the deck's mode boosts",
        default=lambda decker: decker.subprocessor[:1],
        chosen=True,
        among=_modes_to_try,
        advice={mode: f"Run the deck in {mode.title().replace('+', ' and ')} mode." for mode in _ONE_MODE + _TWO_MODES}
        | {"none": "Run the deck in no mode."},
    )
    cuts: Attributes = stat(
        "the rating that each mode cuts, where there is a choice",
        default=_default_cuts,
        chosen=True,
        among=_cuts_to_try,
        advice="Pay for the mode by cutting {}.",
    )

    @property
    def utilities(self) -> Annotated[tuple[int, ...], Utility]:
        # A sheet that is built on a preset, with a smaller deck, need not know of its Relocate and Evaluate.
        ratings = [0, *_UTILITY_RATINGS(self)]
        for each in (Utility.RELOCATE, Utility.EVALUATE):
            ratings[each] = min(ratings[each], self.mpcp)
        return tuple(ratings)

    def in_mode(self, mode: tuple[Attribute, ...]) -> "Decker":
        """With the usual cuts."""
        return self.changed(mode=mode, cuts=_default_cuts(self.changed(mode=mode)))

    def without_mode(self, boosted: Attribute) -> "Decker":
        kept = [at for at, each in enumerate(self.mode) if each != boosted]
        return self.changed(
            mode=tuple(self.mode[at] for at in kept), cuts=tuple(self.cuts[at] for at in kept if at < len(self.cuts))
        )

    def stock_persona(self) -> tuple[int, ...]:
        return self.bod, self.evasion, self.masking, self.sensor


def under_rules(rules: DeckRules, decker: Decker) -> Decker:
    """Where there are no deck modes, the deck runs in none, and so runs no subprocessor."""
    return twin(decker, mode=(), cuts=(), subprocessor=()) if rules.deck_modes == Modes.OFF else decker


def unused_modes(rules: DeckRules) -> Unused:
    if rules.deck_modes == Modes.OFF:
        yield from because("with rules.deck_modes=off a deck has no modes, and runs no subprocessor", *_OF_MODES)


def persona(rules: DeckRules, decker: Decker) -> tuple[int, ...]:
    """Bod, Evasion, Masking and Sensor, in the deck's mode. Source: Matrix p. 123, VR2.0."""
    if not decker.mode:
        return decker.stock_persona()
    cuts, rounding = set(decker.cuts), 0
    if rules.deck_modes == Modes.VR2:
        spared = {Attribute.BOD} if Attribute.MASKING in decker.mode else set()
        cuts, rounding = set(Attribute) - set(decker.mode) - spared, 99
    percents = [100 for _ in Attribute]
    for boosted in set(decker.mode):
        percents[boosted] += rules.mode_percent
    for cut in cuts:
        percents[cut] -= rules.mode_percent
    return tuple((rating * percents[each] + rounding) // 100 for each, rating in enumerate(decker.stock_persona()))


def io_speed(rules: DeckRules, decker: Decker) -> int:
    """Source: VR2.0."""
    slowed = rules.deck_modes == Modes.VR2 and {Attribute.BOD, Attribute.EVASION} & set(decker.mode)
    return math.ceil(decker.io * rules.mode_io_percent / 100) if slowed else decker.io


def active_subprocessor(rules: DeckRules, decker: Decker) -> int:
    """The one named or else, of those that the mode boosts, the one with the largest boost, then the highest.

    Source: the new operations text.
    """
    ratings, stock = persona(rules, decker), decker.stock_persona()
    boosted = [each for each in decker.subprocessor or decker.installed if each in decker.mode]
    return max(boosted, key=lambda each: (ratings[each] - stock[each], ratings[each]), default=NONE)


def stealth(rules: DeckRules, masking: int, sleaze: int, subprocessor: int) -> int:
    """Source: the primer, the 2057 page; the new operations text for the subprocessor."""
    return (masking + sleaze + 1) // 2 + only_if(subprocessor == Attribute.MASKING, rules.masking_subprocessor)


def base_detection_factor(rules: DeckRules, decker: Decker) -> int:
    """Before anything lowers it."""
    decker = under_rules(rules, decker)
    return stealth(rules, persona(rules, decker)[Attribute.MASKING], decker.sleaze, active_subprocessor(rules, decker))


class Setup(Settings):
    """The deck in one mode."""

    persona: Annotated[tuple[int, ...], Attribute]
    io: int
    subprocessor: int  # the Attribute of the one that runs, or NONE


def setup(rules: DeckRules, decker: Decker, mode: tuple[Attribute, ...]) -> Setup:
    decker = decker if mode == decker.mode else decker.in_mode(mode)
    parts = {"persona": persona, "io": io_speed, "subprocessor": active_subprocessor}
    return assemble(Setup, {name: part(rules, decker) for name, part in parts.items()})


def hacking_pool(rules: DeckRules, decker: Decker) -> int:
    """Source: the primer."""
    return (decker.intelligence + decker.mpcp) // rules.pool_divisor + decker.encephalon + decker.math_spu


def check_build(rules: DeckRules, decker: Decker) -> None:
    if problems := list(build_problems(rules, decker)):
        raise Impossible("\n".join(problems))


def build_problems(rules: DeckRules, decker: Decker) -> Iterator[str]:
    """Source: SR3 and VR2.0; Matrix p. 123 for modes; the new operations text for subprocessors."""
    ratings = (*zip(Attribute, decker.stock_persona(), strict=True), *zip(Utility, decker.utilities, strict=True))
    if names := " and ".join(titled(name) for name, rating in ratings if rating > decker.mpcp):
        yield f"No program can be rated above the deck's MPCP. Lower {names} to {decker.mpcp}, or raise decker.mpcp."
    if (total := sum(decker.stock_persona())) > rules.persona_per_mpcp * decker.mpcp:
        yield (
            f"The four persona ratings total at most {rules.persona_per_mpcp} times the MPCP. "
            f"Lower them from {total} to {rules.persona_per_mpcp * decker.mpcp}, or raise decker.mpcp."
        )
    if decker.response > (most := min(rules.most_response, decker.mpcp // rules.mpcp_per_response)):
        yield f"MPCP {decker.mpcp} takes Response Increase {most} at most. Lower decker.response."
    if rules.deck_modes == Modes.OFF:
        return
    if len(decker.subprocessor) > 1:
        yield "The MPCP takes input from one subprocessor at a time. Name one; list others in decker.installed."
    elif decker.subprocessor and (wanted := decker.subprocessor[0]) not in decker.mode:
        yield f"A subprocessor runs only in a mode that boosts its program. Use decker.mode={wanted}."
    if len(decker.mode) > (most := 1 if rules.deck_modes == Modes.VR2 else 2):
        yield f"Under deck_modes={rules.deck_modes} a deck runs in at most {most} at once. Shorten decker.mode."
    elif len(decker.cuts) != len(decker.mode) or len({*decker.mode, *decker.cuts}) != 2 * len(decker.mode):
        yield "Each mode boosts one rating and cuts another, and none is used twice. Change decker.cuts."
