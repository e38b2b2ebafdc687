"""Questions as the sections of an experiment file: the latest one, and those that are collected into reports."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import tomlkit

from simcore.analyses.catalog import analyses
from simcore.analyses.declaring import Takes
from simcore.engine.declare.binding import whole_number
from simcore.engine.declare.sweep import dotted
from simcore.reporting.digits import joined, typed
from simcore.request.arguments import listed
from simcore.support.errors import BadInput
from simcore.support.files import key, read_by_key, word
from simcore.workbench.address import RUNNING, Address
from simcore.workbench.editors import toml_files
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.shelf import REPORTS, title_of_file
from simcore.workbench.situation import Situation
from simcore.workbench.wording import value_title

LATEST = "latest-question.toml"
FIRST_REPORT = "my-report.toml"
OUR_REMARK = "# In the workbench: "
_SECTION = re.compile(r"(?im)^(?=[ \t]*\[\[ *section *\]\])")


def section_of(address: Address) -> dict[str, Any]:
    """The keys of a section that asks the same."""
    analysis, given = address.analysis, address.arguments()
    keys = {each.key: given[each.name] for each in analysis.arguments() if each.name in given}
    return _tidied({"analysis": None if analysis.name() == "odds" else analysis.name(), **keys, **address.running()})


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _tidied(each) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return _tidied(value[0]) if len(value) == 1 else list(map(_tidied, value))
    return int(value) if isinstance(value, str) and str(whole_number(value)) == value else value


def address_of(section: Mapping[str, Any], shared: Mapping[str, Any], beside: str) -> Address | None:
    """None for one that only has words. The file is in the folder `beside`."""
    given = {key(name): each for part in (shared, section) for name, each in part.items()}
    given |= {"rules": given["change"]} if "change" in given else {}
    if not (analysis := analyses().get(word(given.get("analysis", "odds")))) or given.keys().isdisjoint(
        ("scenario", "analysis")
    ):
        return None
    address = Address(analysis.name(), str(next(iter(listed(given.get("scenario"))), Address.scenario)))
    for each in (each for each in analysis.arguments() if each.key in given.keys() - {"scenario", *analysis.unshared}):
        if each.key == "settings":
            address = address.with_settings(given["settings"])
        elif each.takes is Takes.SETTINGS:
            values = (f"{name}={','.join(map(typed, listed(own)))}" for name, own in dotted(given[each.key]))
            address = address.changed({each.key: list(values)})
        else:
            address = address.changed({each.key: given[each.key]})
    address = address.changed({name: given.get(name) for name in RUNNING})
    if beside == ".":
        return address
    names = re.compile(r"[^+,=\n]+\.(?:toml|txt|md|json|chum5\w*|py)\b")
    pairs = tuple(
        (name, names.sub(lambda file: str(PurePosixPath(beside, file[0].strip())), value))
        for name, value in address.pairs
    )
    return Address(address.view, address.scenario, pairs)


def as_text(address: Address) -> str:
    """A remark keeps what only the page has a use for, such as the chart's axis."""
    table = toml_files.table_of({"title": "The latest question"} | section_of(address))
    toml_files.list_in(document := tomlkit.document(), "section").append(table)
    return f"{tomlkit.dumps(document).strip()}\n{OUR_REMARK}{address}"


def _remembered(text: str) -> Address | None:
    """None if somebody has edited it."""
    found = re.search(rf"(?m)^{OUR_REMARK}(\S+)", text)
    address = Address.of(found[1]) if found else None
    return address if address and text.strip() == as_text(address) else None


def remember(folder: Folder, address: Address) -> Edit:
    """It takes the place of the last section, unless somebody has edited that."""
    *earlier, last = _SECTION.split(folder.text(LATEST) if folder.has(LATEST) else "")
    kept = "".join(earlier if _remembered(last) else [*earlier, last]).strip()
    return Edit([folder.write_text(LATEST, "\n\n".join(filter(None, [kept, as_text(address)])))])


def latest(folder: Folder) -> Address | None:
    with suppress(BadInput):
        last = _SECTION.split(folder.text(LATEST))[-1]
        if old := _remembered(last):
            return old
        return next(
            (Address.of(each["address"]) for each in reversed(sections_in(folder, LATEST)) if each["address"]), None
        )
    return None


def sections_in(folder: Folder, name: str) -> list[dict[str, Any]]:
    written = read_by_key(folder.path(name))
    shared = {each: written[each] for each in ("rules", *RUNNING) if each in written}
    found = []
    for section in (each for each in listed(written.get("section")) if isinstance(each, dict)):
        address, own = (
            address_of(section, shared, str(PurePosixPath(name).parent)),
            {key(each): str(text) for each, text in section.items()},
        )
        asks = address and _what_it_asks(address)
        found.append(
            {
                "title": own.get("title", ""),
                "text": own.get("text", ""),
                "asks": asks or "",
                "address": address and str(address),
            }
        )
    return found


def _what_it_asks(address: Address) -> str:
    presets = [address.settings.get(name) for name in ("decker", "host")]
    about = [value_title(each) for each in (address.scenario, *presets) if isinstance(each, str) and "," not in each]
    rules = joined([value_title(each) for each in address.every("rules")])
    return f"{address.analysis.title}: {', '.join(about)}{rules and f', under {rules}'}"


def _reports(situation: Situation) -> list[str]:
    return [each.name for each in situation.items if each.kind == REPORTS and each.name != LATEST]


def editor(situation: Situation) -> dict[str, Any]:
    names = _reports(situation)
    told: dict[str, Any] = {"shelf": [{"name": each, "title": title_of_file(each)} for each in names], "name": None}
    if name := next((each for each in (situation.address.last("file"), FIRST_REPORT, *names) if each in names), None):
        written = read_by_key(situation.folder.path(name))
        told |= {"name": name, "title": str(written.get("title", "")), "text": str(written.get("text", ""))}
        told["sections"] = sections_in(situation.folder, name)
    return told


def add(folder: Folder, address: Address) -> Edit:
    """To the designer's own report, which the first one starts."""
    changes = [] if folder.has(FIRST_REPORT) else [folder.write_text(FIRST_REPORT, 'title = "My report"')]
    table = toml_files.table_of({"title": _what_it_asks(address)} | section_of(address))
    changes.append(
        toml_files.edited(folder, FIRST_REPORT, lambda document: toml_files.list_in(document, "section").append(table))
    )
    return Edit(changes, said=f"Added to your report, {FIRST_REPORT}.")


def reword(folder: Folder, name: str, section: int | None, part: str, text: str) -> Edit:
    """`part` is 'title' or 'text', of a section or else of the whole."""

    def change(document: Any) -> None:
        toml_files.put(
            document if section is None else toml_files.list_in(document, "section")[section], [part], text or None
        )

    return Edit([toml_files.edited(folder, name, change)])


def move(folder: Folder, name: str, section: int, to: int | None) -> Edit:
    """To another place, or with none out of the report."""

    def change(document: Any) -> None:
        sections = toml_files.list_in(document, "section")
        moved = sections.pop(section)
        if to is not None:
            sections.insert(to, moved)

    return Edit([toml_files.edited(folder, name, change)])
