"""Experiment files: a title, some prose, and the questions that a report answers."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, model_validator

from simcore.analyses.catalog import analyses
from simcore.analyses.declaring import Request, Takes
from simcore.engine.declare.sweep import dotted, spread
from simcore.engine.run.options import fraction
from simcore.reporting.digits import capital, typed
from simcore.reporting.name_text import label_of
from simcore.request.arguments import listed
from simcore.support.errors import BadInput, about, unknown
from simcore.support.files import key, located, read_toml, word
from simcore.support.shell import join_words


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in data:
            if key(name) not in known:
                with about(name):
                    raise unknown("key", name, known)
        return {key(name): value for name, value in data.items()}


class Claim(_Table):
    """A statement to confirm or refute, or a question to answer with yes or no."""

    text: str = Field(min_length=1)
    test: list[str] | str = Field(min_length=1)
    evidence: str = ""
    every_reading: bool | None = None

    @property
    def is_question(self) -> bool:
        return self.text.rstrip().endswith("?")

    def tests(self) -> list[str]:
        return listed(self.test)


class Band(_Table):
    """Where a designer wants a metric to stay, in every cell of the section or in those `at` some settings."""

    text: str = ""
    metric: str = "success"
    at: dict[str, Any] = {}
    low: str | None = None
    high: str | None = None

    @model_validator(mode="after")
    def _has_ends(self) -> Self:
        ends = [fraction(name, end) for name, end in (("low", self.low), ("high", self.high)) if end is not None]
        if not ends:
            raise BadInput('A band needs low, high or both, such as: low = "60%"')
        if ends[0] > ends[-1]:
            raise BadInput(f"low = {self.low} is above high = {self.high}. Swap them.")
        return self

    def filters(self) -> dict[str, str]:
        return {name: ",".join(map(typed, listed(value))) for name, value in dotted(self.at)}

    def _place(self) -> list[str]:
        return [f"{name}={values}" for name, values in self.filters().items()]

    def tests(self) -> list[str]:
        figure = f'{{"{self.metric}" {join_words(self._place())}}}'
        return [" <= ".join(filter(None, [self.low, figure, self.high]))]

    def written(self) -> str:
        """Its keys, much as they stand in the file."""
        at = ", ".join(f"{name} = {values}" for name, values in self.filters().items())
        given = {"metric": self.metric * ("metric" in self.model_fields_set), "at": at and f"{{ {at} }}"}
        given |= {"low": self.low or "", "high": self.high or ""}
        return ", ".join(f"{name} = {value}" for name, value in given.items() if value)

    def wording(self) -> str:
        ends = f"{self.low} to {self.high}"
        if self.low is None or self.high is None:
            ends = f"at most {self.high}" if self.low is None else f"at least {self.low}"
        place = f" at {', '.join(self._place())}" if self.at else ""
        return f"{self.text.rstrip('. ') or capital(self.metric) + place} (target: {ends})"


def among(values: Iterable[Any], name: str, text: str) -> list[bool]:
    """Which of a swept setting's values some text picks. A value goes by its own spelling or by its label."""
    values = list(values)
    spellings = [{word(typed(value)), word(label_of(value))} for value in values]
    wanted = [word(each) for each in spread(name, text, Path()) or [text]]
    if absent := [each for each in wanted if each not in set().union(*spellings)]:
        raise unknown(f"value of {name}", absent[0], dict.fromkeys(map(label_of, values)))
    return [not own.isdisjoint(wanted) for own in spellings]


class _Part(_Table):
    """These keys stand at the top of a file, in a section, or both; the section's win."""

    title: str = ""
    text: str = ""
    rules: list[str] | str | None = None
    method: str | None = None
    trials: str | None = None
    precision: str | None = None
    seed: str | None = None
    labels: dict[str, Any] = {}
    tables: Literal["open", "folded"] | None = None

    def own_labels(self) -> dict[str, str]:
        return {name: str(label) for name, label in dotted(self.labels)}

    def options(self) -> dict[str, Any]:
        return self.model_dump(include={"method", "trials", "precision", "seed"}, exclude_none=True)


_TYPES: dict[Takes, Any] = {
    Takes.TEXT: str | None,
    Takes.TEXTS: list[str] | str | None,
    Takes.SWITCH: bool,
    Takes.SETTINGS: dict[str, Any],
}
_PROSE_KEYS = {"title", "text", "finding", "headline", "claim", "name", "whose", "place", "concerns"}
_RESULT_KEYS = {"band", "chart", "marks", "growing", "opening"}
MOST_CHANGES = 5


class _Section(_Part):
    """The keys of any section. Each analysis adds its own arguments."""

    name: str = ""
    analysis: str = "odds"
    scenario: str | list[str] | None = None
    settings: dict[str, Any] = {}
    chart: str = "auto"
    marks: dict[str, str] | str = {}
    growing: str = ""
    controls: list[str] | str | dict[str, Any] = []
    finding: str = ""
    headline: bool = False
    opening: bool = False
    change: str = ""
    rank: int | None = None
    whose: str | None = None
    place: str = ""
    concerns: list[str] | str = []
    claim: list[Claim] = []
    band: list[Band] = []

    @property
    def is_prose(self) -> bool:
        """It runs nothing, though it may quote earlier sections."""
        return self.model_fields_set <= _PROSE_KEYS and bool(self.text or self.finding or self.claim)

    @property
    def has_figures(self) -> bool:
        return not self.is_prose and bool(analyses()[self.analysis].charts)

    @property
    def leads(self) -> bool:
        return self.headline or self.rank is not None

    def is_rejudged(self, claim: Claim) -> bool:
        """Whether a claim of its own is judged under every reading of the rules."""
        return self.leads if claim.every_reading is None else claim.every_reading

    def grown(self) -> tuple[dict[str, Any], dict[str, str]]:
        """The settings, with a growing list swept over its lengths, and the labels that this brings."""
        if not self.growing:
            return self.settings, {}
        settings, name = dict(dotted(self.settings)), key(self.growing)
        if name not in settings:
            raise unknown("setting for growing", self.growing, settings)
        if not isinstance(settings[name], str) or "+" not in settings[name] or "," in settings[name]:
            raise BadInput(f'growing needs one list, not {name} = {settings[name]!r}. Write it like "access+files".')
        items = [item.strip() for item in settings[name].split("+")]
        labels = {"+".join(items[:length]): str(length) for length in range(1, len(items) + 1)}
        return settings | {name: list(labels)}, labels

    @model_validator(mode="after")
    def _fits_its_analysis(self) -> Self:
        self.name = word(self.name)
        if not re.fullmatch(r"[\w-]*", self.name):
            raise BadInput(f"name = '{self.name}' cannot be quoted. Use letters, digits and dashes.")
        if self.is_prose:
            return self
        self.analysis = word(self.analysis)
        if self.analysis not in analyses():
            raise unknown("analysis", self.analysis, analyses())
        keys = {name: {each.key: each for each in own.arguments()} for name, own in analyses().items()}
        for name in sorted(self.model_fields_set - keys[self.analysis].keys()):
            if takers := [f'"{analysis}"' for analysis, own in keys.items() if name in own]:
                raise BadInput(f"'{name}' would be ignored. It goes with analysis = {' or '.join(takers)}.")
        if local := sorted(self.model_fields_set & set(analyses()[self.analysis].unshared)):
            raise BadInput(f"'{local[0]}' is for the command line: an experiment writes only its report. Leave it out.")
        scenario = keys[self.analysis].get("scenario")
        if scenario and scenario.takes is Takes.TEXT and not isinstance(self.scenario, str):
            raise BadInput('It needs one scenario, such as: scenario = "ransack"')
        if not self.has_figures and (idle := sorted(self.model_fields_set & _RESULT_KEYS)):
            raise BadInput(
                f"'{idle[0]}' would be ignored: a {self.analysis} has no figures and no chart. Leave it out."
            )
        if self.has_figures and self.chart not in (kinds := [*analyses()[self.analysis].charts, "none"]):
            raise unknown("kind of chart", self.chart, kinds)
        if self.marks and self.chart == "none":
            raise BadInput("'marks' would be ignored: the section has no chart. Leave it out.")
        if self.opening and self.chart == "none":
            raise BadInput("""'opening' puts the section's chart on the first screen. Leave out chart = "none".""")
        if self.controls and self.analysis != "odds":
            raise BadInput("""'controls' would be ignored. It goes with analysis = "odds".""")
        if self.controls and (self.marks or self.chart not in ("auto", "bars")):
            raise BadInput(f"'{'marks' if self.marks else 'chart'}' would be ignored: controls draw their own bars.")
        return self

    @model_validator(mode="after")
    def _recommends_one_ruleset(self) -> Self:
        if self.rank is not None and not self.change:
            raise BadInput('A rank is for a change. Name its ruleset, as in: change = "my-fix.toml"', setting="rank")
        if self.rank is not None and not 1 <= self.rank <= MOST_CHANGES:
            raise BadInput(f"rank = {self.rank} is out of range. A report opens with changes 1 to {MOST_CHANGES}.")
        if self.rank is not None and not (self.title and self.finding):
            raise BadInput("A numbered change needs a title, which is its heading, and a finding, which says why.")
        if not self.change:
            return self
        if self.analysis != "odds":
            raise BadInput("""'change' would be ignored. It goes with analysis = "odds".""")
        if own := sorted(self.model_fields_set & {"rules", "play"}):
            raise BadInput(
                f"'{own[0]}' cannot stand beside 'change': the section plays {self.change} beside the ruleset that it "
                "starts from, under ordinary and best play. Leave it out."
            )
        if own := [path for path, _ in dotted(self.settings) if path.startswith("rules.")]:
            raise BadInput(
                f"With {own[0]} set here, the figures would not be those of {self.change}. Set it in that file instead."
            )
        return self

    @model_validator(mode="after")
    def _says_whose_rule(self) -> Self:
        """A headline with no `whose` is let through, since files from before that key have them."""
        if self.whose is None:
            if own := sorted(self.model_fields_set & {"change", "place", "concerns"}):
                raise BadInput(f"""With '{own[0]}', say whose rule it is: whose = "source", "book" or "ours".""")
            return self
        self.whose = word(self.whose)
        if self.whose not in ("source", "book", "ours"):
            raise unknown("value of whose", self.whose, ("source", "book", "ours"))
        if self.whose == "source" and not self.place.strip():
            raise BadInput("""A source's rule needs its place, such as place = "The primer, under Hacking Pool".""")
        lead = "rank" if self.rank else "headline"
        if self.leads and self.whose != "source":
            raise BadInput(f"""Only a source's rule can lead, but here whose = "{self.whose}". Leave out '{lead}'.""")
        if self.leads and not (self.claim and self.is_rejudged(self.claim[0])):
            fix = "Leave out every_reading = false from the first." if self.claim else "Add a [[section.claim]]."
            raise BadInput(f"A section with a {lead} needs a claim that is judged under every reading. {fix}")
        return self

    def request(self, **instead: Any) -> Request:
        analysis = analyses()[self.analysis]
        given = {
            each.name: getattr(self, each.key) for each in analysis.arguments() if each.key in self.model_fields_set
        }
        return analysis(**given | instead)


def _with_arguments() -> type[_Section]:
    every = (each for analysis in analyses().values() for each in analysis.arguments())
    own: dict[str, Any] = {
        each.key: (_TYPES[each.takes], None) for each in every if each.key not in _Section.model_fields
    }
    return create_model("Section", __base__=_Section, **own)


if TYPE_CHECKING:
    Section = _Section
else:
    Section = _with_arguments()


class Experiment(_Part):
    format_version: Literal[1] = 1
    section: list[Section] = []
    """With none, the file is a cover: it gives a report of several files its title and its opening."""


def read_experiment(path: Path) -> Experiment:
    try:
        return Experiment.model_validate(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"][:4])
        names, numbers = ([part for part in first["loc"] if isinstance(part, kind)] for kind in (str, int))
        with located(path, int(numbers[0]) + 1 if numbers else 0):
            message = f"{path}{', ' if where else ''}{where}: {first['msg'].removeprefix('Value error, ')}"
            inner = getattr(first.get("ctx", {}).get("error"), "setting", "")
            raise BadInput(message, setting=inner or "".join(map(str, names[1:][-1:] or names))) from None


def bundled() -> list[Path]:
    """The experiments that ship with simcore: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return sorted(package.glob("experiments/*.toml")) or sorted(package.parent.glob("experiments/*.toml"))
