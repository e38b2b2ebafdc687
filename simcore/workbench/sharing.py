"""A folder's work as it may be passed on: like a saved result, it has no remarks, prose or private parts of a sheet."""

from typing import NamedTuple

from simcore.analyses.catalog import plan
from simcore.both_eras.eras import eras
from simcore.house_rules import loading
from simcore.house_rules.rulesets import load_ruleset
from simcore.request.question import check_question
from simcore.saved.packing import Pack, replacing
from simcore.support.errors import BadInput
from simcore.support.files import watching
from simcore.workbench.address import Address
from simcore.workbench.editors import reports
from simcore.workbench.folder import Folder
from simcore.workbench.shelf import DECKERS, HOSTS, REPORTS, RULES, Item, items_in

_SETTINGS = {HOSTS: "host", DECKERS: "decker"}


class Shared(NamedTuple):
    files: dict[str, str]
    """By name."""
    left_out: dict[str, str]
    """Why each could not be read. What was not understood cannot be told apart from what is private."""
    trusted: list[str]


def pared(folder: Folder) -> Shared:
    shared, items = Shared({}, {}, []), items_in(folder)
    for item in items:
        try:
            with watching() as read, loading.explained():
                _read(folder, item, items)
        except (BadInput, ModuleNotFoundError) as error:
            shared.left_out[item.name] = folder.without_root(str(error)).partition("\n")[0]
            continue
        name = loading.file_of(item.name) or item.name
        pack = Pack({_SETTINGS.get(item.kind, "file"): name}, folder.root, read)
        shared.files.update(pack.files)
        shared.trusted.extend(pack.arguments.values() if loading.file_of(name) else ())
        if item.name == reports.LATEST:
            shared.files[item.name] = _latest(folder, pack)
    return shared


def _read(folder: Folder, item: Item, items: list[Item]) -> None:
    """As a question would. A host or a sheet may need the IC or the presets of one of the folder's rulesets."""
    if item.kind == REPORTS:
        for each in filter(None, (section["address"] for section in reports.sections_in(folder, item.name))):
            plan((address := Address.of(each)).analysis(**address.arguments()), folder.root)
    elif item.kind == RULES:
        load_ruleset(item.name, folder.root)
    elif item.kind not in _SETTINGS:
        loading.load(item.name, folder.root)
    else:
        usual = [era.default_rules for era in eras() if item.era in (None, era.name)]
        errors = []
        for rules in (*usual, *(each.name for each in items if each.kind == RULES)):
            try:
                check_question(Address.scenario, {_SETTINGS[item.kind]: item.name}, rules, None, folder.root)
                return
            except BadInput as error:
                errors.append(error)
        raise errors[0]


def _latest(folder: Folder, pack: Pack) -> str:
    """With its view and its axes, and without a handout's own words."""
    address = (reports.latest(folder) or Address()).changed({"title": None, "text": None})
    discreet = replacing(pack.renamed)
    return reports.as_text(
        Address(
            address.view, discreet(address.scenario), tuple((name, discreet(value)) for name, value in address.pairs)
        )
    )
