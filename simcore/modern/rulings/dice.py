"""The faces that hit, and those that count towards a glitch."""

from collections.abc import Mapping

from simcore.dice.system import DiceSystem
from simcore.engine import NONE, Impossible, Unused, because, stat
from simcore.engine.declare.house_dice import DiceRules

GLITCHES = ("ones_among",)
_HITS = "hits", "net_hits", "margin", "exploding_hits", "sixes_among", *GLITCHES


class ModernDice(DiceRules):
    hit_on: int = stat("the lowest face that hits", 2, 6, rolls=_HITS)
    glitch_on: int = stat("the highest face that counts towards a glitch", 0, 5, rolls=GLITCHES)

    def dice_system(self) -> DiceSystem:
        return DiceSystem(hit_on=self.hit_on, glitch_on=self.glitch_on)

    def check_dice(self) -> None:
        if self.glitch_on >= self.hit_on:
            raise Impossible(
                f"A {self.hit_on} cannot both hit and count towards a glitch. "
                f"Keep rules.glitch_on ({self.glitch_on}) below rules.hit_on ({self.hit_on})."
            )

    def unused_dice(self, others: Mapping[str, str]) -> Unused:
        fixed = "with rules.glitch_ones a glitch takes a fixed number of ones"
        # A team passes on what its members leave unused, and for this reason glitches still count.
        if others.get("rules.glitch", fixed) != fixed:
            yield from because(others["rules.glitch"], "rules.glitch_on", "rules.glitch_percent", "rules.glitch_ones")
        elif getattr(self, "glitch_ones", NONE) != NONE:
            yield from because(fixed, "rules.glitch", "rules.glitch_percent")
