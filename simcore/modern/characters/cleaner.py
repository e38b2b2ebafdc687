"""A technomancer's Cleaner: the Levels at which they may thread it, its dice and its fading."""

from typing import Any

from simcore.engine import Impossible, setting
from simcore.modern.characters import derived
from simcore.modern.rulings.combat import CleanerRules
from simcore.support.notes import Notes, assumption

CLEANER_RULES = "rules.cleaner_fading", "rules.least_fading", "rules.levels_per_resonance"


def cleaner_level_setting() -> Any:
    return setting(
        "the Level at which a technomancer threads Cleaner; 0 for never",
        0,
        0,
        30,
        chosen=True,
        among=(0, 2, 4, 6, 8, 10),
        advice={"0": "Do not thread Cleaner.", "{}": "Thread Cleaner at Level {}."},
    )


def cleaner_dice(software: int, resonance: int) -> int:
    return software + resonance if software else 0


def check_level(rules: CleanerRules, level: int, resonance: int, boxes: int, has_software: bool) -> None:
    """`boxes` are those of the shorter monitor."""
    if level and not resonance:
        raise Impossible("Only a technomancer threads Cleaner. Give decker.resonance, or leave out cleaner_level.")
    if level and not has_software:
        raise derived.no_defaulting("software")
    if level > (highest := rules.levels_per_resonance * resonance):
        raise Impossible(f"Resonance {resonance} allows cleaner_level={highest} at most.")
    if level and fading_value(rules, level) >= boxes:
        raise Impossible(
            f"The fading of cleaner_level={level} could fill a monitor of {boxes} boxes at once, "
            "a risk that is not modelled. Use a lower Level."
        )


def cleaner_notes(level: int) -> Notes:
    if level:
        yield assumption("Assumed: Cleaner takes effect at once, and is not sustained.")


def fading_value(rules: CleanerRules, level: int) -> int:
    """SR5 p.252."""
    return max(level + rules.cleaner_fading, rules.least_fading)
