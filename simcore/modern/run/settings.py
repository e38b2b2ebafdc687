"""What any scenario with a fight in it shares: the decker, their tactics, and the numbers that the sheet gives."""

from collections.abc import Iterable
from typing import Annotated

from simcore.engine import Unused, because
from simcore.modern.characters import derived
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.settings import SheetFormula, SheetSettings
from simcore.modern.characters.sheet import decker_setting
from simcore.modern.rulings.combat import CombatRules
from simcore.modern.rulings.rolls import Limits
from simcore.modern.tactics.settings import FullDefense, Reconfiguring, Tactics, tactics_setting
from simcore.modern.vocabulary import Attribute, EdgeUse, Mental, Program, Sim
from simcore.support.files import key


class RunSettings(SheetSettings):
    decker: Decker = decker_setting("street")
    tactics: Tactics = tactics_setting()
    rules: CombatRules

    @property
    def sim(self) -> Sim:
        return self.decker.sim

    @property
    def silent_dice(self) -> int:
        return 0

    @property
    def noise_dice(self) -> int:
        return 0

    @property
    def all_biofeedback(self) -> bool:
        return False

    @property
    def edge_points(self) -> int:
        return self.decker.edge

    @property
    def technomancer(self) -> bool:
        return self.decker.resonance > 0

    @property
    def device_rating(self) -> int:
        return derived.device_rating(self)

    @property
    def attributes(self) -> Annotated[tuple[int, ...], Attribute]:
        return tuple(derived.bare_attribute(self, each) for each in Attribute)

    @property
    def mentals(self) -> Annotated[tuple[int, ...], Mental]:
        return tuple(getattr(self.decker, key(each)) for each in Mental)

    @property
    def programs(self) -> Annotated[tuple[int, ...], Program]:
        """What each program adds; 0 if it is not running."""
        return tuple(derived.program_bonus(self, each) for each in Program)

    @property
    def reflexes(self) -> int:
        """Initiative before its dice and, in VR, before Data Processing."""
        return self.decker.intuition + (self.decker.reaction if self.sim == Sim.AR else 0)

    @property
    def initiative_dice(self) -> int:
        return self.rules.initiative_dice[self.sim]

    @property
    def action_initiative(self) -> int:
        return self.rules.action_initiative

    @property
    def matrix_boxes(self) -> int:
        return derived.boxes(self, "matrix_boxes")

    @property
    def stun_boxes(self) -> int:
        return derived.boxes(self, "stun_boxes")

    @property
    def physical_boxes(self) -> int:
        return derived.boxes(self, "physical_boxes")

    @property
    def overflow(self) -> int:
        return self.decker.body

    @property
    def spike_pool(self) -> int:
        return derived.action_pool(self, "logic", "cybercombat", self.sim)

    @property
    def jack_out_pool(self) -> int:
        return derived.action_pool(self, "willpower", "hardware", self.sim)

    @property
    def cybercombat(self) -> int:
        return self.decker.cybercombat

    @property
    def reconfigures(self) -> bool:
        """SR5: a living persona cannot."""
        return self.tactics.reconfigures != Reconfiguring.NEVER and not self.technomancer

    def sheet_formulas(self) -> Iterable[SheetFormula]:
        members = (getattr(type(self), name) for name in dir(type(self)))
        return [member.fget for member in members if isinstance(member, property) and member.fget]

    def unused(self) -> Unused:
        yield from super().unused()
        others = [f"rules.initiative_dice.{each}" for each in Sim if each != self.sim]
        yield from because(f"the decker's sim mode here is {self.sim}", *others)
        if self.sim == Sim.AR:
            yield from because("there is no dumpshock in AR", "rules.dumpshock", "rules.knockout_dumpshock")
        if self.technomancer:
            yield "tactics.reconfigures", "a living persona cannot be reconfigured"
        if self.tactics.full_defense == FullDefense.NEVER:
            yield "rules.interrupt_initiative", "with these tactics the decker never interrupts"
        if not self.edge_points:
            yield "tactics.edge_use", "there is no Edge to spend"
        if not self.edge_points or self.tactics.edge_use == EdgeUse.NONE:
            spending = "tactics.edge_defends", "tactics.edge_kept", "tactics.edge_reach", "tactics.pushes_limit"
            yield from because("no Edge is spent", *spending)
        elif self.tactics.edge_use != EdgeUse.SECOND_CHANCE or self.rules.limits == Limits.OFF:
            yield "tactics.pushes_limit", "it is for tactics.edge_use=second-chance, where limits are on"
