"""Whose rule a finding concerns: a source's, a book's, or simcore's assumption."""

from collections.abc import Iterator, Sequence

from simcore.analyses.experiment import Section
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.sweep import Sweep, dotted
from simcore.house_rules.places import seams_of
from simcore.reporting.blocks import Note
from simcore.reporting.rule_text import starts_from, text_of_changes
from simcore.reporting.setting_text import ruling_text, title_of, whose_rule
from simcore.request.arguments import listed
from simcore.support.errors import BadInput, about, unknown
from simcore.support.files import key, word

_OWNERS = {"book": "a published book's rule", "ours": "simcore's assumption"}


def note(section: Section) -> list[Note]:
    place = section.place.strip().rstrip(".")
    if section.whose == "source":
        return [Note(f"The source's own rule: {place}.", "whose")]
    owner = {"book": "A published book's rule", "ours": "simcore's assumption"}.get(section.whose or "")
    return [Note(f"{owner}, and not the source's{f': {place}' if place else ''}.", "whose")] if owner else []


def check(section: Section, sweeps: Sequence[Sweep], change: Ruleset | None) -> None:
    """`sweeps` are the section's own, or if it has none those that it quotes."""
    with about("whose"):
        for ruleset, name, verb in _concerned(section, sweeps, change):
            if section.whose == "source" and (owner := _OWNERS.get(kind := whose_rule(ruleset, name))):
                text = ruling_text(ruleset.era, name)
                advice = "" if verb != "varies" else ", or name the rule that it is about with concerns = [...]"
                raise BadInput(
                    f'whose = "source", but this section {verb} “{title_of(ruleset.era, name)}” ({name}), which under '
                    f"{ruleset.name} is {owner}. {f'{text.source} ' if text else ''}"
                    f'Write whose = "{kind}"{advice}.'
                )


def _concerned(section: Section, sweeps: Sequence[Sweep], change: Ruleset | None) -> Iterator[tuple[Ruleset, str, str]]:
    """Each rule with the ruleset that has it, and what the section does with it."""
    if change and (base := starts_from(change)):
        yield from ((base, each.name, "changes") for each in text_of_changes(change).changes if each.name)
    rulesets = list({sweep.ruleset.name: sweep.ruleset for sweep in sweeps}.values())
    for name in listed(section.concerns):
        known = [(each, own) for each in rulesets for own in _names(each)]
        found = [(each, own) for each, own in known if word(own) in (word(name), word(f"rules.{key(name)}"))]
        if not found:
            raise unknown("ruling, number or replaceable rule", name, dict.fromkeys(own for _, own in known))
        # Where rulesets are compared, it is enough that one of them has it from a source.
        ruleset, own = min(found, key=lambda pair: whose_rule(*pair) != "source")
        yield ruleset, own, "concerns"
    if not section.concerns and not section.is_prose:
        varied = ((sweep.ruleset, path) for sweep in sweeps for path in sweep.swept if path.startswith("rules."))
        yield from ((ruleset, path, "varies") for ruleset, path in varied)


def _names(ruleset: Ruleset) -> list[str]:
    parts = [name.split(".") for name, _ in dotted(ruleset.values)]
    entries = (f"rules.{'.'.join(each[:length])}" for each in parts for length in range(1, len(each) + 1))
    return list(dict.fromkeys([*entries, *rules_of(ruleset.era), *seams_of(ruleset.era)]))
