"""The manual's reference pages, from the declarations. After changing one, run: python -m simcore.manual docs"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from simcore.both_eras.eras import era_named
from simcore.engine.declare.binding import accepted
from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.ruleset import built_in, built_in_names
from simcore.engine.declare.scenario import Scenario
from simcore.house_rules.places import moments_of, seams_of
from simcore.reporting.reference import Entry, entries
from simcore.request.catalog import scenarios
from simcore.request.variants import replaceable_rules
from simcore.support.files import write_whole

_SOURCE = "<!-- Generated from the declarations by: python -m simcore.manual docs -->"


def pages() -> dict[str, str]:
    """Each page's text, by its file's name."""
    parts = {"scenarios.md": _scenarios_page(), "rulings.md": _rulings_page(), "replaceable.md": _replaceable_page()}
    return {name: "\n\n".join([_SOURCE, *paragraphs]) + "\n" for name, paragraphs in parts.items()}


def _of_era(era: str) -> list[Scenario]:
    return sorted((each for each in scenarios() if each.era == era), key=lambda each: each.name)


def _scenarios_page() -> Iterator[str]:
    yield "# Scenarios"
    yield (
        "Every scenario's settings and metrics, with the defaults under its usual ruleset. The first metric is its\n"
        "headline. `simcore describe SCENARIO` adds the [rulings and numbers](rulings.md) that it depends on."
    )
    for era in era_folders():
        yield f"## {era.title()}"
        told: dict[Entry, str] = {}
        parts: dict[Entry, None] = {}
        for scenario in _of_era(era):
            found = entries(scenario, built_in(scenario.default_rules), whole=False)
            settings = [each for each in found if each.kind == "setting"]
            parts |= {each._replace(default=""): None for each in settings if "." in each.name}
            yield f"### {scenario.name}"
            yield f"{_text(scenario.summary)} Usual rules: `{scenario.default_rules}`."
            yield from _told_once([each for each in settings if "." not in each.name], scenario, told)
            yield from _told_once([each for each in found if each.kind == "metric"], scenario, told)
        yield f"### Parts of {era} presets"
        yield "A preset or a file fills these, and each can be set outright."
        ordered = sorted(parts, key=lambda each: each.name.partition(".")[0])
        yield _table(["part", "values", "meaning"], ([each.name, each.values, each.meaning] for each in ordered))


def _told_once(found: list[Entry], scenario: Scenario, told: dict[Entry, str]) -> Iterator[str]:
    """A table of what is new, and for the rest the scenario that `told` it."""
    known: dict[str, list[str]] = defaultdict(list)
    new = []
    for each in found:
        if told.setdefault(each, scenario.name) == scenario.name:
            new.append([each.name, *([each.default] if each.kind == "setting" else []), each.values, each.meaning])
        else:
            known[told[each]].append(f"`{each.name}`")
    if new:
        yield _table([found[0].kind, *(["default"] if found[0].kind == "setting" else []), "values", "meaning"], new)
    if known:
        title = f"Other {found[0].kind}s" if new else f"{found[0].kind.title()}s"
        groups = (f"{', '.join(names)} as in {other}" for other, names in known.items())
        yield f"{title}: {'; '.join(groups)}."


def _rulings_page() -> Iterator[str]:
    yield "# Rulings"
    yield (
        "A ruling settles what the sources leave unclear; an assumption is one that no source has. A number is stated\n"
        "in the sources. Change either for one question with `rules.NAME=VALUE`, or for good in\n"
        "[a ruleset](files.md#rulesets). `NAME.*` is a table, and `simcore describe SCENARIO --all` lists its cells."
    )
    for era in era_folders():
        rulesets = [each for each in map(built_in, built_in_names()) if each.era == era]
        found: dict[str, dict[str, Entry]] = defaultdict(dict)
        for ruleset in rulesets:
            for scenario in _of_era(era):
                for each in entries(scenario, ruleset, whole=False):
                    if each.name.startswith("rules."):
                        found[each.name.removeprefix("rules.")][ruleset.name] = each
        names = [each.name for each in rulesets]
        yield f"## {era.title()}"
        yield _table(["ruleset", "follows"], ([each.name, each.about] for each in rulesets))
        for kind in ("ruling", "number"):
            rows = []
            for name, under in sorted(found.items()):
                if (first := under[names[0]]).kind == kind:
                    choices = [first.values] if kind == "ruling" else []
                    rows.append([name, *_dittoed([under[each].default for each in names]), *choices, first.meaning])
            yield f"### {era.title()} {kind}s"
            yield _table([kind, *names, *(["values"] if kind == "ruling" else []), "meaning"], rows)


def _replaceable_page() -> Iterator[str]:
    yield "# Rules that can be replaced, and moments"
    yield (
        "A [house rule](variants.md) that replaces a rule may read its arguments and `turn`, and nothing else of the\n"
        "trial. A formula has the ruleset's [rulings and numbers](rulings.md) by their names, and may roll dice where\n"
        "the rule has `dice`. In Python, `rules` has those on the rule's topic, and `dice` has the\n"
        "[rolls](python.md#what-a-rule-may-roll). A formula may write a word such as SYSTEM_TEST as `system-test`."
    )
    for era in era_folders():
        yield f"## {era.title()} rules"
        calling = {each.name: each.scenarios for each in replaceable_rules(era_named(era).default_rules)}
        for name, seam in seams_of(era).items():
            gives = {int: f"a number from {seam.low} to {seam.high}", bool: "True or False"}.get(seam.result, "a word")
            yield f"### {name}"
            yield f"`{seam.__name__}({', '.join(seam.parameters)})` gives {gives}."
            yield re.sub(r"\nSource: .*", "", seam.doc)
            yield f"Scenarios: {', '.join(sorted(calling[name]))}."
        if moments := moments_of(era):
            yield f"## {era.title()} moments"
            yield _table(["moment", "comes"], ([str(each), phrase] for each, phrase in moments.phrases.items()))
            yield _table(["name", "is", "values", "at"], (_part(*each) for each in moments.now.fields.items()))


def _part(name: str, field: Any) -> list[str]:
    values = (
        f"can be set, from 0 to {field.high:,}" if field.high else "a number" if field.type is int else accepted(field)
    )
    return [name, field.help, values, ", ".join(map(str, field.among or ["any"]))]


def _dittoed(values: list[str]) -> list[str]:
    """A long value is not written again for the next ruleset."""
    return [
        "the same" if len(now) > 24 and now == last else now for last, now in zip(["", *values], values, strict=False)
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([f"`{name}`", *map(_text, rest)] for name, *rest in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    return re.sub(r"[|*<\\\[]", r"\\\g<0>", text)


if __name__ == "__main__":
    for name, text in pages().items():
        write_whole(Path(sys.argv[1] if sys.argv[1:] else "docs", name), text.encode())
