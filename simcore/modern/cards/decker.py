"""A modern decker or technomancer as a card: the sheet, and what the rules work out from it."""

from typing import Any

from simcore.modern.characters import derived
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.vocabulary import SKILLS, Attribute, Program, Sim, Specialization, titled

_ATTRIBUTES = "logic", "intuition", "willpower", "charisma", "body", "reaction", "edge"


def groups(p: HostSettings) -> dict[str, dict[str, Any]]:
    decker = p.decker

    def rated(*names: str) -> dict[str, Any]:
        return {name.replace("_", " ").title(): getattr(decker, name) for name in names}

    speed = p.reflexes + (0 if p.sim == Sim.AR else derived.matrix_attribute(p, Attribute.DATA_PROCESSING))
    persona = {"Device Rating": p.device_rating, **dict(zip(map(titled, Attribute), p.attributes, strict=True))}
    helps = {name: dice for name, dice in rated("agent_dice", "sprite_dice").items() if dice}
    return {
        "Attributes": rated(*_ATTRIBUTES, "resonance") if p.technomancer else rated(*_ATTRIBUTES),
        "Skills": rated(*SKILLS),
        "Specializations": dict.fromkeys(
            "IC" if each == Specialization.IC else titled(each) for each in decker.specializations
        ),
        "Searching": {"Analytical Mind": None, **helps} if decker.analytical_mind else helps,
        "Living persona" if p.technomancer else "Deck": persona
        | {"in AR" if p.sim == Sim.AR else f"{p.sim} sim": None},
        "Programs": dict.fromkeys(titled(each) for each in decker.programs if derived.runs(p, each)),
        "Dice pools": {
            "Hack on the Fly": p.hack_pool,
            "Ransack": p.ransack_pool + derived.program_bonus(p, Program.SEARCH),
            "Matrix Perception": p.inspect_pool,
            "Edit File": p.copy_pool,
            "Data Spike": p.spike_pool,
            "Jack Out": p.jack_out_pool,
            "staying hidden": derived.sneak_pool(p),
        },
        "Derived": {
            "Initiative": f"{speed}+{p.initiative_dice}D6",
            **({} if p.technomancer else {"Matrix boxes": p.matrix_boxes}),
            "Stun boxes": p.stun_boxes,
            "Physical boxes": p.physical_boxes,
        },
    }
