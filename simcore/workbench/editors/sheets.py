"""A host or a decker beside the card that was understood, with what became of each of its lines."""

import secrets
from collections.abc import Sequence
from typing import Any

import tomlkit

from simcore.both_eras.characters.accounts import accounts_of
from simcore.both_eras.characters.record import in_words
from simcore.both_eras.eras import era_named, hosts_of
from simcore.both_eras.host_card import HostCard
from simcore.both_eras.readers.accounts import LineAccount
from simcore.engine import Lookup
from simcore.engine.declare.ruleset import Ruleset, built_in
from simcore.reporting.digits import capital
from simcore.reporting.name_text import setting_words
from simcore.request.deckers import card_of
from simcore.request.hosts import roll_host
from simcore.request.question import check_question
from simcore.support.errors import BadInput
from simcore.support.files import reading_instead, watching
from simcore.workbench.address import Address
from simcore.workbench.editors.bringing import setting_for, taken_up
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.shelf import DECKERS, HOSTS
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title


def editor(situation: Situation, kind: str) -> dict[str, Any]:
    """It opens the one that the address names as its `file`, or else the one in the question."""
    folder, files = situation.folder, {each.name: each for each in situation.items if each.kind == kind}
    presets, setting = list(situation.sweep.ruleset.values.get(kind, ())), setting_for(situation, kind)
    in_use = str(situation.address.settings.get(setting or "") or situation.sweep.values.get(setting or "", ""))
    wanted = [situation.address.last("file"), in_use, *in_use.split("+"), *files, *presets]
    name = next(str(each) for each in wanted if each in files or each in presets)
    rules = rules_for(situation, files[name].era if name in files else None)
    told: dict[str, Any] = {
        "kind": kind,
        "shelf": [{"name": each, "title": value_title(each), "is_file": each in files} for each in (*files, *presets)],
        "name": name,
        "title": value_title(name),
        "is_file": name in files,
        "in_use": name in (in_use, *in_use.split("+")),
        "can_link": bool(setting and (own := situation.fields[setting].linking) and own.most > 1 and not rules),
        "rolls": _ways_to_roll(situation) if kind == HOSTS else {},
    }
    ruleset = built_in(rules) if rules else situation.sweep.ruleset
    accounts: Sequence[LineAccount] | None = [] if name in files and _is_text(folder, name) else None
    try:
        accounts = _accounts(folder, kind, name, ruleset) if name in files else None
        doubts = {each.number for each in accounts or () if each.status == "in doubt"}
        with reading_instead({folder.path(name): _without(folder.text(name), doubts)} if doubts else {}):
            told["card"] = (_host_card if kind == HOSTS else _decker_card)(situation, name, rules)
        told["fault"] = "This card leaves out the lines in doubt. Settle those for an answer." if doubts else None
    except BadInput as error:
        told["fault"] = situation.wording.prose(str(error))
    return told | _text(situation, name, accounts)


def _without(text: str, numbers: set[int]) -> str:
    return "\n".join("" if number in numbers else line for number, line in enumerate(text.split("\n"), 1))


def rules_for(situation: Situation, era: str | None) -> str | None:
    """None if the question's own rules can read a file of this era."""
    return era_named(era).default_rules if era and era != situation.sweep.ruleset.era else None


def _is_text(folder: Folder, name: str) -> bool:
    return folder.path(name).suffix.lower() in (".txt", ".md", ".toml", ".csv", ".tsv")


def _accounts(folder: Folder, kind: str, name: str, ruleset: Ruleset) -> Sequence[LineAccount] | None:
    lookup = Lookup(ruleset, folder.root)
    if kind == DECKERS:
        return accounts_of(folder.path(name), lookup)
    reading = hosts_of(ruleset.era).read(name, lookup)
    return reading.lines if reading else []


def _text(situation: Situation, name: str, accounts: Sequence[LineAccount] | None) -> dict[str, Any]:
    if accounts is None:
        return {}
    lines = [
        {"number": each.number, "status": each.status, "reason": situation.wording.prose(each.reason)}
        for each in accounts
    ]
    return {"text": situation.folder.text(name), "lines": lines}


def _cell(situation: Situation, scenario: str, settings: dict[str, str], rules: str | None) -> Any:
    rules = (
        rules
        or (situation.runnable.last("rules") and situation.runnable.every("rules")[0])
        or situation.sweep.ruleset.root
    )
    return check_question(scenario, settings, rules, None, situation.folder.root).sweeps[0]


def host_card(situation: Situation, name: str, rules: str | None) -> HostCard:
    hosts = hosts_of(built_in(rules).era if rules else situation.sweep.ruleset.era)
    return hosts.card(value_title(name), _cell(situation, hosts.scenario, {"host": name}, rules).cells[0])


def _host_card(situation: Situation, name: str, rules: str | None) -> dict[str, Any]:
    card = host_card(situation, name, rules)
    parts = card.as_dict()
    sheaf = parts.pop("sheaf", None)
    stats = [
        [
            capital(setting_words(f"host.{part}").removeprefix("Host ")),
            ", ".join(own) if isinstance(own, list) else value_title(own),
        ]
        for part, own in parts.items()
    ]
    steps = sheaf and [{"tally": each["tally"], "events": ", ".join(each["events"])} for each in sheaf]
    notes = [each for each in card.skipped if not each.startswith("#")]
    notes += ["Its sheaf is rolled afresh for each run."] if sheaf == [] and card.host.sheaf.rolled else []
    return {"groups": [{"title": "", "stats": stats}], "sheaf": steps, "notes": notes}


def _decker_card(situation: Situation, name: str, rules: str | None) -> dict[str, Any]:
    card = card_of(_cell(situation, "datasteal", {"decker": name}, rules))
    groups = [
        {"title": title, "stats": [[stat, "" if own is None else str(own)] for stat, own in group.items()]}
        for title, group in card.groups.items()
        if group
    ]
    idle = [f"{capital(kind)} that play no part: {in_words(things)}." for kind, things in card.idle.items()]
    return {"groups": groups, "sheaf": None, "notes": [*idle, *card.notes]}


def _ways_to_roll(situation: Situation) -> dict[str, list[str]]:
    values = situation.sweep.ruleset.values
    return {"difficulty": list(values.get("difficulties") or values[HOSTS])} | (
        {"color": list(values["colors"])} if "colors" in values else {}
    )


def use(folder: Folder, address: Address, kind: str, name: str, *, linked: bool = False) -> Edit:
    """In the question; if `linked`, behind the hosts that are there."""
    situation = Situation(address, folder)
    if linked and (setting := setting_for(situation, kind)):
        chain = address.settings.get(setting) or situation.sweep.values.get(setting, "none")
        longer = name if chain == "none" else f"{chain}+{name}"
        return Edit([], address.with_settings({setting: longer}), f"{value_title(name)} is added.")
    after = taken_up(folder, address, kind, name, [])
    return after._replace(said="")


def roll(folder: Folder, address: Address, wanted: dict[str, str]) -> Edit:
    rules = Situation(address, folder).rules[0]
    seed = secrets.randbelow(1_000_000)
    card = roll_host(
        wanted.get("color"),
        wanted.get("difficulty"),
        rules=folder.root / rules if folder.has(rules) else rules,
        seed=seed,
    )
    name = folder.free_name(HOSTS, card.title.partition(",")[0], ".txt")
    return taken_up(folder, address, HOSTS, name, [folder.write_text(name, str(card))])


def copy(folder: Folder, address: Address, kind: str, name: str) -> Edit:
    """One to edit, of a preset, a file or an export."""
    situation = Situation(address, folder)
    rules = rules_for(situation, situation.era_of(name))
    presets = situation.sweep.ruleset.values[kind]
    if name in presets and kind == HOSTS:
        text, suffix = "\n".join(host_card(situation, name, rules).lines()), ".txt"
    elif name in presets:
        text, suffix = tomlkit.dumps(presets[name]), ".toml"
    elif _is_text(folder, name):
        text, suffix = folder.text(name), folder.path(name).suffix
    else:
        with watching() as read:
            _cell(situation, "datasteal", {"decker": name}, rules)
        text, suffix = read.files[folder.path(name)], ".toml"
    place = folder.name_of(folder.path(name).parent) if folder.has(name) else kind  # Its base is looked for beside it.
    new = folder.free_name(place, f"my {value_title(name)}", suffix)
    return taken_up(folder, address, kind, new, [folder.write_text(new, text)])
