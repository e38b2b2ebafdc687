"""An actor exported from Foundry's sr2e system.

An export holds what the player entered. Foundry works out the totals each time that it loads one, and so does this.
"""

import math
import re
from collections.abc import Collection, Iterator
from typing import Any

from simcore.both_eras.characters.entries import Entry, is_private, name_of, tidy, title_of
from simcore.both_eras.characters.vocabulary import DETAILS
from simcore.classic.vocabulary import Attribute, Utility
from simcore.support.errors import BadInput
from simcore.support.files import key

KARMA_PER_POOL_POINT = 10
HUMAN_MAXIMUM = 6
METATYPES: dict[str, dict[str, int]] = {
    "human": {},
    "dwarf": {"body": 1, "quickness": -1, "willpower": 1},
    "elf": {"quickness": 1},
    "ork": {"body": 3, "intelligence": -1},
    "troll": {"body": 5, "quickness": -1, "intelligence": -2, "willpower": -1},
}
"""What each adds to an attribute, and to its maximum. Source: SR2, as Foundry applies it."""
_ATTRIBUTES = ("body", "quickness", "intelligence", "willpower")
_IMPLANTS = ("cyberware", "bioware")
_LISTS = {"program": "programs", "skill": "skills", "quality": "qualities", "spell": "spells", "adept_power": "spells"}
_PRIVATE = ("contact", "lifestyle", "race")
_IN_PLAY = {*_ATTRIBUTES, "reaction", "computer", "decking", "hacking", "matrix", "karma", "mpcp", "hardening"}
_IN_PLAY |= {"metavariant", *map(key, (*Attribute, *Utility))} - {"none", "armor", "attack", "shield", "sensor"}
_ACTOR_READ = re.compile(
    r"(body|quickness|intelligence|willpower) (base|mod|racial)|(?!condition).* (value|max)|reaction base|"
    r"(cyberdeck|karma|body index|chargen|matrix persona) .*|matrix mode"
)
_ITEM_READ = re.compile(
    r"deck .*|(concentration|specialization) name|category|body (cost|system)|.*attribute|no reaction bonus"
)
"""The fields that are read, that Foundry works out afresh, or that only describe."""

Json = dict[str, Any]


def is_actor(content: Any) -> bool:
    return isinstance(content, dict) and isinstance(content.get("system"), dict) and "intelligence" in content["system"]


def as_sheet(actor: Json) -> Json:
    try:
        return _sheet(actor)
    except (LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise BadInput("It is not laid out as Foundry's sr2e system exports an actor. Export it again.") from None


def _sheet(actor: Json) -> Json:
    system, items = actor["system"], [item for item in actor.get("items", []) if item["type"] not in _PRIVATE]
    deck, carrier = _deck(system, items)
    details = list(_details(actor, items))
    sheet: Json = {"name": actor.get("name", ""), "karma": _karma_pool(system)}
    sheet |= {name: _attribute(system, items, name, details) for name in _ATTRIBUTES}
    sheet |= {name: deck.get(name, 0) for name in ("mpcp", "hardening", "response")}
    sheet |= {"io": deck.get("ioSpeed") or "", "dni": bool(deck.get("dniOnly"))}
    sheet |= {"active_memory": deck.get("activeMemory") or "", "storage_memory": deck.get("storageMemory") or ""}
    sheet["deck"] = str(carrier["name"]) if carrier else ""
    for item in items:
        if item is not carrier and not _is_only_a_modifier(item):
            sheet.setdefault(_LISTS.get(item["type"], "gear"), []).append(_entry(item))
    programs = [item for item in items if item["type"] == "program"]
    for name in map(key, Attribute):  # A sheet may have these in place of persona programs.
        if all(Entry(item["name"]).name.removesuffix("s") != name for item in programs):
            sheet[name] = system.get("matrixPersona", {}).get(name) or ""

    stored = [tidy(item["name"]) for item in programs if item["system"].get("loaded") is False]
    assumed = {
        f"loaded: {', '.join(stored)}": stored,
        "io": not deck.get("ioSpeed"),
        "hot": deck.get("deckMode", "hot") != "hot",
        "karma": "pool" not in system.get("karma", {}) and system.get("race", "human") != "human",
    }
    sheet["assumed"] = [name for name, applies in assumed.items() if applies]
    sheet["unused"] = {DETAILS: details, "gear": ["ICCM filter"] if deck.get("iccm") else []}
    return sheet


def _deck(system: Json, items: list[Json]) -> tuple[Json, Json | None]:
    """The deck's ratings, and the item that has them: the active one, or else the actor's own, or else the best."""
    decks = [(item["system"]["deck"], item) for item in items if (item["system"].get("deck") or {}).get("mpcp")]
    own = [(system["cyberdeck"], None)] if system.get("cyberdeck", {}).get("mpcp") else []
    found = [each for each in decks if each[0].get("active")] or own or decks
    if not found:
        raise BadInput("This actor has no cyberdeck. Give it one in Foundry, and export it again.")
    return max(found, key=lambda each: each[0]["mpcp"])


def _attribute(system: Json, items: list[Json], name: str, details: list[str]) -> int:
    """Quickness is only what counts for Reaction, its one use here."""
    edges = [item["system"] for item in items if item["type"] == "quality" and item["system"].get("attribute") == name]
    racial = METATYPES.get(system.get("race", ""), {}).get(name, 0)
    natural = system[name]["base"] + racial + sum(each.get("attributeBonus", 0) for each in edges)
    most = HUMAN_MAXIMUM + racial + sum(each.get("maximumBonus", 0) for each in edges)
    # Later releases of the system let a finished character grow beyond it.
    if natural > most and system.get("chargen", {}).get("inProgress") is not False:
        details.append(f"a natural {title_of(name)} of {natural}, which is held at the racial maximum of {most}")
        natural = most
    return max(natural + system[name].get("mod", 0) + sum(_modifiers(item).get(name, 0) for item in items), 1)


def _modifiers(item: Json) -> dict[str, int]:
    """What an item adds to the attributes in play. Bioware's and a power's are for each level."""
    system, kind = item["system"], item["type"]
    is_working = system.get("installed") and (system.get("active") or not system.get("triggered"))
    if not (kind == "adept_power" or (kind in _IMPLANTS and is_working)):
        return {}
    levels = 1 if kind == "cyberware" else max(system.get("rating" if kind == "bioware" else "level") or 1, 1)
    is_muscle = kind == "cyberware" and name_of(item["name"]).startswith(("muscle_replacement", "muscle_augmentation"))
    counted = set(_ATTRIBUTES) - ({"quickness"} if is_muscle or system.get("noReactionBonus") else set())
    return {name: own * levels for name, own in system.get("attributeMods", {}).items() if name in counted and own}


def _is_only_a_modifier(item: Json) -> bool:
    """It has played its part in an attribute. An Encephalon goes on to add to the Hacking Pool."""
    is_edge = item["type"] == "quality" and item["system"].get("attribute") in _ATTRIBUTES
    return is_edge or (bool(_modifiers(item)) and Entry(item["name"]).name != "encephalon")


def _details(actor: Json, items: list[Json]) -> Iterator[str]:
    """All that names a stat in play, and is not read."""
    system = actor["system"]
    if system.get("race", "human") not in METATYPES:
        yield f"the metatype {system['race']}"
    yield from _unread(system, _ACTOR_READ)
    for item in items:
        read = [f"attribute mods {name}" for name in _modifiers(item)]
        read += ["attribute bonus", "maximum bonus"] if item["type"] == "quality" else []
        if item["system"].get("installed") is not False and (found := list(_unread(item["system"], _ITEM_READ, read))):
            yield f"{item['name']} ({', '.join(found)})"
    for owner in (actor, *items):
        effects = (each for each in owner.get("effects") or () if not each.get("disabled"))
        yield from (f"the effect {each.get('name', '')}" for each in effects)


def _unread(fields: Json, read: re.Pattern[str], also: Collection[str] = (), above: str = "") -> Iterator[str]:
    for name, value in fields.items():
        path = f"{above} {re.sub('(?<=[a-z])(?=[A-Z])', ' ', name).lower()}".strip()
        if not value or is_private(path) or is_private(name) or read.fullmatch(path) or path in also:
            continue
        if isinstance(value, dict):
            yield from _unread(value, read, also, path)
        elif path.endswith(("physical value", "stun value")):
            yield f"{title_of(path.split()[-2])} damage {value}"
        elif not isinstance(value, list) and _IN_PLAY & {*path.split(), name_of(tidy(value))}:
            yield f"{path.removeprefix('attribute mods ')} {tidy(value)}"


def _karma_pool(system: Json) -> int:
    """Later releases of the system keep only what the pool is worked out from."""
    karma = system.get("karma", {})
    if "pool" in karma:
        return karma["pool"]
    earned = math.ceil(karma.get("total", 0) / KARMA_PER_POOL_POINT)
    at_first = 1 if system.get("race", "human") == "human" else 2
    return max(at_first + earned + karma.get("poolAdjust", 0) - karma.get("burned", 0), 0)


def _entry(item: Json) -> Json:
    system, entry = item["system"], {"name": item["name"], "rating": item["system"].get("rating", 0)}
    if item["type"] in _IMPLANTS and system.get("installed") is False:
        return {"name": f"uninstalled {item['name']}"}
    if item["type"] == "skill" and name_of(item["name"]) == "computer":
        narrower = (system.get(name) or {} for name in ("concentration", "specialization"))
        rated = [(own["rating"], own["name"]) for own in narrower if own.get("name") and own.get("rating")]
        entry["specialization"] = ", ".join(f"{name} {rating}" for rating, name in sorted(rated, reverse=True))
    return entry | {"level": system.get("damageLevel") or ""} if item["type"] == "program" else entry
