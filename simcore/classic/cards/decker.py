"""A classic decker as a card: the sheet, and what the rules work out from it."""

from typing import Any

from simcore.classic.run.settings import RunSettings
from simcore.classic.vocabulary import Attribute, Utility, titled
from simcore.engine import NONE


def groups(p: RunSettings) -> dict[str, dict[str, Any]]:
    decker = p.decker
    utilities: dict[str, Any] = {titled(each): own for each, own in zip(Utility, decker.utilities, strict=True) if own}
    if decker.attack:
        utilities["Attack"] = f"{decker.attack}{decker.attack_level.name}"
    implants = {"Encephalon": decker.encephalon, "Math SPU": decker.math_spu}
    deck: dict[str, Any] = {
        "MPCP": decker.mpcp,
        **dict(zip(map(titled, Attribute), decker.stock_persona(), strict=True)),
    }
    deck |= {"Hardening": decker.hardening, "Response Increase": decker.response, "I/O": decker.io}
    memory = {"Active memory": decker.active_memory, "Storage memory": decker.storage_memory}
    deck |= {name: f"{mp:,} Mp" for name, mp in memory.items() if mp != NONE}
    if decker.dni:
        deck["pure DNI"] = None
    deck |= dict.fromkeys(f"{titled(each)} subprocessor" for each in decker.subprocessor + decker.installed)
    deck |= dict.fromkeys(f"{titled(each)} mode" for each in decker.mode)
    in_mode = {f"{titled(each)} in this mode": own for each, own in zip(Attribute, p.persona, strict=True)}
    return {
        "Attributes": {
            "Intelligence": decker.intelligence,
            "Willpower": decker.willpower,
            "Body": decker.body,
            "Reaction": decker.reaction,
            "Karma Pool": decker.karma,
        },
        "Skills": {"Computer": decker.computer},
        "Implants": {name: rating for name, rating in implants.items() if rating},
        "Deck": deck,
        "Utilities": utilities,
        "Derived": {
            "Hacking Pool": p.hacking_pool,
            "Detection Factor": p.detection_factor,
            "Initiative": f"{p.reaction}+{p.initiative_dice}D6",
            **(in_mode if p.running().mode else {}),
        },
    }
