"""Cleaner, the complex form with which a technomancer lowers the Overwatch Score, and its fading."""

from simcore.both_eras.table_time import Purpose
from simcore.dice import Dice
from simcore.engine import Unused, because, setting
from simcore.modern.characters import derived
from simcore.modern.characters.cleaner import (
    CLEANER_RULES,
    check_level,
    cleaner_dice,
    cleaner_level_setting,
    cleaner_notes,
    fading_value,
)
from simcore.modern.characters.settings import FromDecker, SheetSettings, pool_setting
from simcore.modern.rolls.tests import capped
from simcore.modern.rolls.wounds import Wounds, note_wound_penalty
from simcore.modern.rulings.combat import CleanerRules
from simcore.modern.vocabulary import MOST_ATTRIBUTE
from simcore.support.notes import Notes


class Cleaning(SheetSettings):
    cleaner_level: int = cleaner_level_setting()
    clean_at: int = setting(
        "the Overwatch Score from which spare actions go to Cleaner",
        10,
        1,
        1000,
        chosen=True,
        among=(1, 5, 10, 20, 30),
        advice="Start cleaning at an Overwatch Score of {}.",
    )
    resonance: int = setting(
        "the technomancer's Resonance", FromDecker(lambda p: p.decker.resonance, 6), 0, MOST_ATTRIBUTE, better="higher"
    )
    cleaner_pool: int = pool_setting(
        "Cleaner's dice: Software + Resonance",
        lambda p: cleaner_dice(p.decker.software, p.resonance),
        12,
    )
    fading_pool: int = pool_setting(
        "dice against fading: Resonance + Willpower", lambda p: p.resonance + p.decker.willpower, 11
    )
    boxes: int = setting(
        "boxes of the technomancer's shorter condition monitor",
        FromDecker(lambda p: min(derived.boxes(p, "stun_boxes"), derived.boxes(p, "physical_boxes")), 10),
        1,
        derived.MOST_BOXES,
        better="higher",
    )
    rules: CleanerRules

    def check(self) -> None:
        super().check()
        has_software = self.cleaner_pool > 0 or not self.is_filled("cleaner_pool")
        check_level(self.rules, self.cleaner_level, self.resonance, self.boxes, has_software)

    def notes(self) -> Notes:
        yield from super().notes()
        yield from cleaner_notes(self.cleaner_level)

    def unused(self) -> Unused:
        yield from super().unused()
        if not self.cleaner_level:
            own = "clean_at", "resonance", "cleaner_pool", "fading_pool", "boxes"
            rules = *CLEANER_RULES, "rules.wound_boxes"
            yield from because("Cleaner is threaded only with a cleaner_level", *own, *rules)


def dares_to_clean(p: Cleaning, wounds: Wounds, overwatch: int) -> bool:
    """The technomancer never risks a fading that could fill a condition monitor. Assumed."""
    worst = max(wounds.stun, wounds.physical) + fading_value(p.rules, p.cleaner_level)
    return overwatch >= p.clean_at and worst < p.boxes


def thread_cleaner(
    rules: CleanerRules, dice: Dice, wounds: Wounds, level: int, pool: int, fading_pool: int, resonance: int
) -> int:
    """The Overwatch that one threading takes off. Its Level is its limit, whether or not limits are on.

    From SR5 p.252.
    """
    dice.purpose = Purpose.PLAYER_TEST
    hits = capped(dice, dice.hits(pool - wounds.wound_penalty, label=f"Cleaner at Level {level}"), level)
    dice.purpose, fading = Purpose.PLAYER_DAMAGE, fading_value(rules, level)
    boxes = max(fading - dice.hits(fading_pool, label=f"Resisting {fading} fading"), 0)
    if hits > resonance:
        wounds.physical += boxes
    else:
        wounds.stun += boxes
    note_wound_penalty(rules, wounds)
    dice.say(f"  Fading: {boxes} {'Physical' if hits > resonance else 'Stun'}" if boxes else "")
    return hits
