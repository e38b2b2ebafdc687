"""A report's reader sees rulings and swept settings by their titles, and readings in words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from simcore.engine.declare.sweep import Sweep
from simcore.reporting.blocks import Block, Lead, Note, Prose
from simcore.reporting.digits import typed
from simcore.reporting.name_text import reading_words, ruling_words
from simcore.reporting.setting_text import reading_of, ruling_text, title_of
from simcore.support.files import word

_AS_TYPED = re.compile(r"(?<![\w#.])(rules(?:\.\w[\w-]*)+)(?:=([\w+/,-]*\w))?")


def labels(sweeps: Sequence[Sweep]) -> dict[str, str]:
    """For a section that plays these. A reading goes by 'rules.NAME=VALUE', and if it is swept, by its value too."""
    found = {name: name.capitalize() for name in ("rules", "play", "choices")}
    for sweep in {sweep.scenario: sweep for sweep in sweeps}.values():
        era = sweep.ruleset.era
        for path in (
            path for path in sweep.fields if path.startswith("rules.") and sweep.fields[path].role == "ruling"
        ):
            text = ruling_text(era, path)
            found[path] = title_of(era, path)
            found |= {f"{path}={value}": words for value, words in (text.readings if text else {}).items()}
    for sweep in sweeps[:1]:
        uses = Counter(word(typed(each)) for path, values in sweep.axes.items() for each in (path, *values))
        for path, values in sweep.axes.items():
            # A label stands for a word wherever that is, so one that means two things here stays as it is.
            own = [each for each in values if path in found and type(each) is not int and uses[word(typed(each))] == 1]
            found |= {typed(each): reading_of(sweep.ruleset.era, path, each) for each in own}
            if uses[word(path)] == 1 and path not in sweep.scenario.outcome.every_metric():
                found.setdefault(path, title_of(sweep.ruleset.era, path))
    return found


def reworded(block: Block) -> Block:
    """For what simcore wrote, under a section's labels. The author's own words are left alone."""
    return replace(block, text=_AS_TYPED.sub(_plain, block.text)) if isinstance(block, Lead | Prose | Note) else block


def _plain(match: re.Match[str]) -> str:
    path, values = match.groups()
    if (title := ruling_words(path)) == path.removeprefix("rules."):
        return match[0]
    readings = [reading_words(path, each) for each in (values or "").split(",") if each]
    return f"“{title}”" + (f" ({'; '.join(readings)})" if readings else "")
