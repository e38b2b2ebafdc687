"""A modern decker or technomancer, as the character sheet gives one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from simcore.both_eras.characters.record import Character
from simcore.engine import Impossible, stat
from simcore.modern.vocabulary import MOST_ATTRIBUTE, MOST_EDGE, MOST_SKILL, Program, Sim, Specialization
from simcore.support.errors import BadInput
from simcore.support.files import key

LIVING_PERSONA = {
    "device_rating": "resonance",
    "attack": "charisma",
    "sleaze": "intuition",
    "data_processing": "logic",
    "firewall": "willpower",
}
"""Source: SR5."""


def _attribute(name: str) -> Any:
    return stat(name, 1, MOST_ATTRIBUTE, better="higher")


def _skill(name: str) -> Any:
    return stat(f"the {name} skill", 0, MOST_SKILL, default=0, better="higher")


def _matrix(name: str, low: int = 1) -> Any:
    def of_living_persona(decker: "Decker") -> int:
        if not decker.resonance:
            raise BadInput(f"decker.{key(name)} is missing. Give it, a base such as 'street', or a resonance.")
        return decker.with_lead(key(name), getattr(decker, LIVING_PERSONA[key(name)]), low, MOST_ATTRIBUTE)

    return stat(
        f"the deck's or living persona's {name}", low, MOST_ATTRIBUTE, default=of_living_persona, better="higher"
    )


class Decker(Character):
    logic: int = _attribute("Logic")
    intuition: int = _attribute("Intuition")
    willpower: int = _attribute("Willpower")
    charisma: int = _attribute("Charisma")
    body: int = _attribute("Body")
    reaction: int = _attribute("Reaction")
    edge: int = stat("Edge", 0, MOST_EDGE, better="higher")
    resonance: int = stat("Resonance; above 0, a living persona replaces the deck", 0, MOST_ATTRIBUTE, default=0)
    computer: int = _skill("Computer")
    hacking: int = _skill("Hacking")
    cybercombat: int = _skill("Cybercombat")
    electronic_warfare: int = _skill("Electronic Warfare")
    software: int = _skill("Software")
    hardware: int = _skill("Hardware")
    device_rating: int = _matrix("Device Rating")
    attack: int = _matrix("Attack", 0)
    sleaze: int = _matrix("Sleaze", 0)
    data_processing: int = _matrix("Data Processing")
    firewall: int = _matrix("Firewall")
    programs: Annotated[tuple[Program, ...], len(Program)] = stat("the programs that run", default="none")
    specializations: Annotated[tuple[Specialization, ...], len(Specialization)] = stat(
        "what the decker's skills specialize in", default="none"
    )
    sim: Sim = stat("augmented reality, cold sim or hot sim", default=Sim.HOT)
    analytical_mind: bool = stat("has the Analytical Mind quality", default=False, better="higher")
    agent_dice: int = stat("dice that an Agent adds to a search", 0, MOST_SKILL, default=0, better="higher")
    sprite_dice: int = stat("dice that sprites add to a search", 0, MOST_SKILL, default=0, better="higher")

    @classmethod
    def superseded(cls, values: Mapping[str, Any]) -> Iterable[str]:
        """A preset's deck says nothing of the living persona that replaces it."""
        return LIVING_PERSONA if values["resonance"] else ()

    def check(self) -> None:
        if problems := list(self.problems()):
            raise Impossible("\n".join(problems))

    def running(self) -> list[Program]:
        """Browse is swapped in for legwork, so it takes no slot from a run."""
        return [each for each in self.programs if each != Program.BROWSE]

    def problems(self) -> Iterator[str]:
        running = self.running()
        if len(set(self.programs)) < len(self.programs):
            yield "decker.programs names a program twice, and a deck runs one copy of each."
        if self.resonance and self.sim == Sim.COLD:
            yield "A technomancer has no cold sim. Use decker.sim=hot or ar."
        if not self.resonance and len(running) > self.device_rating:
            yield (
                f"A deck runs a program for each point of Device Rating, and decker.programs has {len(running)} "
                f"besides Browse. Drop some, or raise decker.device_rating={self.device_rating}."
            )
