"""A question as the page's address holds it, as in #/odds/datasteal?decker=street&host=average&rules=sr3."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from simcore.analyses.catalog import analyses
from simcore.analyses.declaring import Argument, Request, Takes
from simcore.engine.declare.binding import YES
from simcore.engine.declare.sweep import dotted
from simcore.reporting.digits import typed
from simcore.request.arguments import listed
from simcore.support.errors import BadInput
from simcore.support.files import key, word
from simcore.support.shell import command_line

RUNNING = "trials", "precision", "seed", "method"
OF_THE_PAGE = "across", "controls", "file", "title", "text"
"""The chart's axes, the controls to show first, the file that is open, and a handout's own words."""
SHARED = "rules", "play", "aim", "metrics", *RUNNING, "across", "controls", "title", "text"
"""These stay as the designer goes from view to view. A view that has no use for one passes over it."""
_ESCAPED = "settings."
_ALIASES = {"metric": "metrics"}


def own_options(analysis: type[Request]) -> list[Argument]:
    """Those that not every view has. None names a file to write."""
    others = *SHARED, "scenario", "settings", *analysis.unshared
    return [each for each in analysis.arguments() if each.key not in others]


@cache
def _options() -> frozenset[str]:
    return frozenset([*SHARED, *OF_THE_PAGE, *(each.key for own in analyses().values() for each in own_options(own))])


def key_of(setting: str) -> str:
    """A user's own scenario may have a setting with the name of an option."""
    return _ESCAPED + setting if setting in _options() else setting


@dataclass(frozen=True)
class Address:
    view: str = "odds"
    scenario: str = "datasteal"
    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, text: str) -> "Address":
        """A + stays one, since it links hosts."""
        path, _, query = text.partition("#")[2].partition("?")
        view, _, scenario = path.strip("/").partition("/")
        parts = (each.partition("=") for each in query.split("&"))
        pairs = ((key(unquote(name)), unquote(value)) for name, _, value in parts if value)
        named = tuple((_ALIASES.get(name, name), value) for name, value in pairs)
        return cls(word(unquote(view)) or cls.view, unquote(scenario) or cls.scenario, named)

    def __str__(self) -> str:
        query = "&".join(f"{quote(name)}={quote(value, safe='/:,+')}" for name, value in self.pairs)
        return f"#/{quote(self.view)}/{quote(self.scenario)}{'?' if query else ''}{query}"

    def every(self, name: str) -> list[str]:
        return [value for own, value in self.pairs if own == name]

    def last(self, name: str) -> str | None:
        return next(reversed(self.every(name)), None)

    def changed(self, values: Mapping[str, Any]) -> "Address":
        """Each keeps its place. None takes one out, and a list repeats it."""
        names = dict.fromkeys([*(name for name, _ in self.pairs), *values])
        every = {name: map(typed, listed(values[name])) if name in values else self.every(name) for name in names}
        return replace(self, pairs=tuple((name, value) for name, own in every.items() for value in own))

    def with_settings(self, settings: Mapping[str, Any]) -> "Address":
        return self.changed({key_of(path): _as_typed(value) for path, value in dotted(settings)})

    def seen_as(self, view: str, **options: Any) -> "Address":
        """The same situation in another view, without the options of this one."""
        kept = tuple(pair for pair in self.pairs if pair[0] in SHARED or pair[0] not in _options())
        return Address(view, self.scenario, kept).changed(options)

    @property
    def settings(self) -> dict[str, Any]:
        names = dict.fromkeys(name for name, _ in self.pairs if name not in _options())
        return {name.removeprefix(_ESCAPED): own if len(own := self.every(name)) > 1 else own[0] for name in names}

    @property
    def analysis(self) -> type[Request]:
        """A view that is no analysis shows the odds beside its own matter."""
        return analyses().get(self.view) or analyses()["odds"]

    def arguments(self) -> dict[str, Any]:
        """For its `analysis`."""
        taken = {each.key for each in own_options(self.analysis)} | {*SHARED, *OF_THE_PAGE}
        if stray := [name for name, _ in self.pairs if name in _options() - taken]:
            raise BadInput(f"This view has no use for {stray[0]}. Take it out of the address.", setting=stray[0])
        every = {each.name: self._value_of(each) for each in self.analysis.arguments()}
        return {name: value for name, value in self.analysis.stored(every).items() if value}

    def _value_of(self, argument: Argument) -> Any:
        given = [self.scenario] if argument.key == "scenario" else self.every(argument.key)
        if argument.key == "settings":
            return self.settings
        if argument.key == "aim" and not self.analysis.always_aims:
            given = given if word(self.last("play")) == "best" else []  # It waits for best play to be switched on.
        if argument.takes is Takes.SETTINGS:
            return {name: values or argument.bare for name, _, values in (each.partition("=") for each in given)}
        if argument.takes is Takes.SWITCH:
            return any(word(each) in YES for each in given)
        return given if argument.takes is Takes.TEXTS else next(reversed(given), None)

    def running(self) -> dict[str, Any]:
        return {name: own for name in RUNNING if name in self.analysis.running and (own := self.last(name))}

    def command(self) -> str:
        """What gives the same answer in a terminal, in the same folder."""
        given, words = self.arguments(), list[str]()
        for each in (each for each in self.analysis.arguments() if each.name in given):
            value = given[each.name]
            if each.takes is Takes.SETTINGS:
                value = [f"{name}={','.join(listed(own))}" for name, own in value.items()]
            own = [[]] if each.takes is Takes.SWITCH else [[one] for one in listed(value)]
            words += [part for one in own for part in filter(None, (each.flag, *one))]
        words += [part for name, value in self.running().items() for part in (f"--{name}", value)]
        return command_line("simcore", self.analysis.name(), *words)


def _as_typed(value: Any) -> Any:
    """A sweep is one value, unless its commas could be misread."""
    if isinstance(value, range) and len(value) > 1:
        return f"{value[0]}..{value[-1]}" + (f":{abs(value.step)}" if abs(value.step) > 1 else "")
    if not isinstance(value, Iterable) or isinstance(value, str):
        return value
    values = [typed(each) for each in value]
    is_plain = all(each.replace("-", "").isalpha() or (each.isdecimal() and len(each) < 3) for each in values)
    return ",".join(values) if is_plain else values
