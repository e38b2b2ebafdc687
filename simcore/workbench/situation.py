"""The scenario, rules and settings of an address, as far as they can be run, and what is wrong with the rest."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from simcore.both_eras.eras import era_named
from simcore.engine.declare.fields import Field
from simcore.engine.declare.sweep import Sweep
from simcore.house_rules.loading import explained
from simcore.request.question import Question, check_question
from simcore.support.errors import BadInput
from simcore.workbench.address import Address, key_of
from simcore.workbench.folder import SUFFIXES, Folder
from simcore.workbench.shelf import DECKERS, HOSTS, RULES, Item, items_in
from simcore.workbench.wording import Wording


class Situation:
    """So the form stays true while one of its controls is wrong."""

    def __init__(self, address: Address, folder: Folder) -> None:
        self.address, self.folder = address, folder
        self.faults: dict[str, BadInput] = {}
        """By the key at fault, which may be 'scenario' or 'rules'."""
        self.runnable = address
        """Without those."""
        while isinstance(question := self._checked(self.runnable), BadInput):
            self._set_aside(question)
        self.sweeps, self.outcome = question.sweeps, question.outcome
        self.wording = Wording(self.sweeps, address.analysis, folder)

    @property
    def sweep(self) -> Sweep:
        return self.sweeps[0]

    @property
    def rules(self) -> list[str]:
        """As the address would give them."""
        return self.address.every("rules") or [self.sweep.ruleset.name]

    @property
    def headline(self) -> list[str]:
        """The metrics that are asked for, or else the first."""
        return self.address.every("metrics") or list(self.outcome.fields)[:1]

    @cached_property
    def items(self) -> list[Item]:
        """A file that the question names is among them even while a slip hides what it is."""
        found = {each.name: each for each in items_in(self.folder)}
        for setting, kind in (("rules", RULES), ("host", HOSTS), ("decker", DECKERS)):
            for name in (name for value in self.address.every(setting) for name in value.split("+")):
                with suppress(BadInput):
                    if name not in found and PurePosixPath(name).suffix.lower() in SUFFIXES and self.folder.has(name):
                        found[name] = Item(name, kind, None)
        return list(found.values())

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {path: field for sweep in self.sweeps for path, field in sweep.fields.items()}

    def era_of(self, file: str) -> str | None:
        """None if it suits any, or is no file of the folder."""
        return next((each.era for each in self.items if each.name == file), None)

    def _checked(self, address: Address) -> Question | BadInput:
        try:
            with explained():
                return check_question(
                    address.scenario, address.settings, address.every("rules"), None, self.folder.root
                )
        except BadInput as error:
            return error

    def _set_aside(self, error: BadInput) -> None:
        address, given = self.runnable, [key_of(path) for path in self.runnable.settings]
        if isinstance(self._checked(address.changed(dict.fromkeys(given))), Question):
            name = self._blamed(error, given)
            self.runnable = address.changed({name: None})
        elif error.setting != "scenario" and address.every("rules"):
            name, self.runnable = "rules", address.changed({"rules": self._stand_in()})
        elif address.scenario != Address.scenario:
            name, self.runnable = "scenario", replace(address, scenario=Address.scenario)
        else:
            raise error
        self.faults.setdefault(name, error)

    def _blamed(self, error: BadInput, given: list[str]) -> str:
        """Where settings clash, the last one without which they do not."""
        if key_of(error.setting) in given:
            return key_of(error.setting)
        for name in reversed(given):
            if str(self._checked(self.runnable.changed({name: None}))) != str(error):
                return name
        return given[-1]

    def _stand_in(self) -> str | None:
        """For a ruleset with a mistake, the usual one of its era."""
        eras = [each.era for each in self.items if each.name in self.address.every("rules") and each.era]
        return era_named(eras[0]).default_rules if eras and "rules" not in self.faults else None


def carried(folder: Folder, address: Address, scenario: str, rules: list[str]) -> tuple[Address, list[str]]:
    """The question with another job or other rules, and the titles of the settings that cannot come along.

    A number of one job means something else in another, so only the decker, the host and the rulings go with it.
    """
    before, after = Situation(address, folder), replace(address, scenario=scenario).changed({"rules": rules})
    if scenario != address.scenario:
        tables = {name for name, field in before.fields.items() if field.table in (HOSTS, DECKERS)} | {"rules"}
        own = {path: None for path in address.settings if before.sweep.fields.top(path) not in tables}
        after = after.with_settings(own).changed(dict.fromkeys(("metrics", "aim", "across", "controls")))
        suited = [
            each
            for each in rules
            if "rules" not in Situation(Address(scenario=scenario).changed({"rules": each}), folder).faults
        ]
        after = after.changed({"rules": suited})
    now = Situation(after, folder)
    lost = [
        name
        for name in now.faults.keys() - {"rules", "scenario"}
        if name not in before.faults or name not in now.fields
    ]
    axes = [path for path in after.every("across") if all(path in sweep.fields for sweep in now.sweeps)]
    after = after.changed(dict.fromkeys(lost) | {"across": axes})
    return after, [before.wording.titles.get(path, path) for path in address.settings if path not in after.settings]
