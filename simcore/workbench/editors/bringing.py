"""What is pasted, dropped, typed over, renamed or removed, whatever kind of file it is."""

import re
from base64 import b64decode
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from simcore.both_eras.eras import era_named
from simcore.engine.declare.sweep import spread
from simcore.request.catalog import scenarios_named
from simcore.support.errors import BadInput
from simcore.support.files import word
from simcore.workbench.address import Address, key_of
from simcore.workbench.editors.reports import LATEST
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.shelf import DECKERS, HOSTS, REPORTS, RULES, sort_of, title_of_file
from simcore.workbench.situation import Situation, carried

REMOVED = ".removed"
_VIEWS = {HOSTS: "hosts", DECKERS: "deckers", RULES: "rules", REPORTS: "report"}
_ONE = {HOSTS: "host", DECKERS: "decker", RULES: "rules", REPORTS: "report"}
_TITLE = re.compile(r"(?im)\A\W*(?:name\W+)?([^\W\d][^\d\n:=/]{1,40}?)\W*$")


def paste(folder: Folder, address: Address, kind: str, text: str) -> Edit:
    """A line that only names presets or files is no new file."""
    situation = Situation(address, folder)
    if "\n" not in text.strip() and (setting := setting_for(situation, kind)):
        known = {*situation.sweep.ruleset.values[kind], *(word(each.name) for each in situation.items)}
        parts = spread(setting, text.strip(), folder.root) or [text]
        if all(word(name) in known for each in parts for name in str(each).split("+")):
            return Edit([], address.with_settings({setting: text.strip()}))
    title = _TITLE.search(text.strip())
    start = re.match(r"\W*([^\W\d]+\W*\d+)", text) if kind == HOSTS else None  # As in Orange-8.
    name = folder.free_name(kind, found[1] if (found := title or start) else _ONE[kind], ".txt")
    shown = address.seen_as(_VIEWS[kind]) if "\n" in text.strip() else address  # A stat line needs no card.
    return taken_up(folder, shown, kind, name, [folder.write_text(name, text)])


def drop(folder: Folder, address: Address, name: str, data: str) -> Edit:
    """`data` is in base 64. The file is kept byte for byte."""
    given, content = PureWindowsPath(name), b64decode(data)
    same = next((each.name for each in Situation(address, folder).items if folder.holds(each.name, content)), None)
    # It keeps its name and its place, since another file may name it as its base.
    kept = same or (given.name if not folder.has(given.name) else folder.free_name("", given.stem, given.suffix))
    changes = [folder.write(kept, content)]
    try:
        if not (sorted_as := sort_of(folder.path(kept), is_sure=True)):
            raise BadInput(f"{given.name} is no host, character, ruleset or report. To see why, paste its text.")
    except BadInput:
        folder.undo(changes)
        raise
    return taken_up(folder, address.seen_as(_VIEWS[sorted_as[0]]), sorted_as[0], kept, changes)


def taken_up(folder: Folder, address: Address, kind: str, name: str, changes: list[Any]) -> Edit:
    """A new file goes into the question. If it is of the other era, so does that era."""
    said = f"{title_of_file(name)} is saved as {name}."
    if kind == REPORTS:
        return Edit(changes, address.seen_as("report", file=name), said)
    situation = Situation(address, folder)
    era = situation.era_of(name) or situation.sweep.ruleset.era
    is_other_era = {sweep.ruleset.era for sweep in situation.sweeps} != {era}
    if kind == RULES or is_other_era:
        has_job = any(each.era == era for each in scenarios_named(situation.sweep.scenario.name))
        job = address.scenario if has_job or not is_other_era else Address.scenario
        address, _ = carried(folder, address, job, [name if kind == RULES else era_named(era).default_rules])
        said += f" It is for the {era} rules, so those are now in use." if is_other_era and kind != RULES else ""
    if kind != RULES:
        if not (setting := setting_for(Situation(address, folder), kind)):
            address, setting = carried(folder, address, Address.scenario, [era_named(era).default_rules])[0], _ONE[kind]
        # What was set for the last one would quietly overrule this one.
        own = {path: None for path in address.settings if re.match(rf"{setting}(\.|\d)", path)}
        address = address.with_settings(own | {setting: name})
    if address.view in _VIEWS.values() or key_of(_ONE[kind]) in Situation(address, folder).faults:
        address = address.seen_as(_VIEWS[kind])
    return Edit(changes, address, said)


def setting_for(situation: Situation, kind: str) -> str | None:
    """The one that takes a host, or a decker."""
    fields = situation.sweep.scenario.settings.fields
    return next((name for name, each in fields.items() if each.table == kind and each.reader), None)


def retype(folder: Folder, address: Address, name: str, text: str, was: str) -> Edit:
    """`was` is the text that the typing started from. If the file has changed since, both versions are kept."""
    if not folder.has(name) or folder.text(name).rstrip() in (was.rstrip(), text.rstrip()):
        return Edit([folder.write_text(name, text)])
    path = PurePosixPath(name)
    other = folder.free_name(str(path.parent), f"{path.stem} mine", path.suffix)
    said = f"{name} was changed elsewhere meanwhile, and stays so. Your version is saved as {other}."
    return Edit([folder.write_text(other, text)], _with_name(address, name, other), said)


def rename(folder: Folder, address: Address, name: str, title: str) -> Edit:
    path = PurePosixPath(name)
    if word(title) == word(title_of_file(name)):
        return Edit([])
    _refuse_if_named(folder, address, name)
    new = folder.free_name(str(path.parent), title, path.suffix)
    return Edit(folder.move(name, new), _with_name(address, name, new), f"It is now saved as {new}.")


def remove(folder: Folder, address: Address, name: str) -> Edit:
    """It goes to a hidden folder, so that even a forgotten undo loses nothing."""
    _refuse_if_named(folder, address, name)
    path = PurePosixPath(name)
    changes = folder.move(name, folder.free_name(REMOVED, path.stem, path.suffix))
    return Edit(changes, _with_name(address, name, ""), f"{title_of_file(name)} is removed.")


def _refuse_if_named(folder: Folder, address: Address, name: str) -> None:
    mention = re.compile(rf"[\"'/\\+,]{re.escape(PurePosixPath(name).name)}")
    for other in Situation(address, folder).items:
        if (
            other.name not in (name, LATEST)
            and other.name.endswith(".toml")
            and mention.search(folder.text(other.name))
        ):
            raise BadInput(f"{other.title} uses {title_of_file(name)}, and would no longer find it. Change that first.")


def _with_name(address: Address, old: str, new: str) -> Address:
    def changed(value: str) -> str:
        """It may be a sweep of chains, and follow the name of a setting to vary."""
        if value == old:
            return new
        named, equals, listed = value.rpartition("=")
        chains = ([new if each.strip() == old else each for each in chain.split("+")] for chain in listed.split(","))
        left = ",".join(filter(None, ("+".join(filter(None, chain)) for chain in chains)))
        return left and named + equals + left

    pairs = ((name, changed(value) if old in value else value) for name, value in address.pairs)
    return Address(address.view, address.scenario, tuple(pair for pair in pairs if pair[1]))
