"""Stun and Physical damage, and the dice that they cost."""

from simcore.engine import Settings, State, stat


class WoundRules(Settings):
    wound_boxes: int = stat("boxes of Stun or of Physical damage that cost a die", 1, 30, better="higher")


class Wounds(State):
    stun: int
    physical: int


def wound_penalty(rules: WoundRules, wounds: Wounds) -> int:
    if wounds.stun + wounds.physical == 0:  # The usual case is spared two divisions.
        return 0
    return wounds.stun // rules.wound_boxes + wounds.physical // rules.wound_boxes
