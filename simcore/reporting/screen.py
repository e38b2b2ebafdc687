"""An answer on one screen: its assumptions take the room that is left, and its last line says how to see the rest."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from simcore.both_eras.links import MOST_HOSTS
from simcore.engine.declare.links import link_name
from simcore.engine.declare.records import is_series
from simcore.engine.declare.sweep import Sweep
from simcore.reporting import odds_text
from simcore.reporting.blocks import Block, Note, Table
from simcore.reporting.digits import joined, settings_text, typed
from simcore.support.notes import idle_in
from simcore.support.plurals import counted

SCREEN_LINES = 24
FEWEST_ROWS = 3
"""A table with fewer is no longer worth its heading."""
_COUNTED = 2
"""The place of the ending that has every setting, and only counts the rulings."""


@dataclass(frozen=True)
class Glance:
    """The part of an answer that must be seen: what was asked for, and every warning and note."""

    blocks: list[Block]
    sweeps: Sequence[Sweep] = ()
    """Those whose assumptions are still to be told."""
    varying: Collection[str] = ()
    left_out: Sequence[str] = ()
    """In words, such as '3 more metrics'."""
    briefer: Callable[[], Iterable["Glance"]] = tuple
    """The same with ever less of what nobody asked for, in case this one does not fit."""

    def __post_init__(self) -> None:
        idle = idle_in(self.blocks)
        self.blocks[1:] = [*idle, *(each for each in self.blocks[1:] if each not in idle)]

    def with_assumptions(self) -> list[Block]:
        return [*self.blocks, *odds_text.era_note(self.sweeps), *odds_text.assumptions(self.sweeps, self.varying)]


def more(count: int, noun: str) -> list[str]:
    return [counted(count, f"more {noun}")] if count else []


def fewer_rows(rows: int) -> range:
    return range(rows - 1, FEWEST_ROWS - 1, -1)


def one_screen(glance: Glance, how: str) -> list[Block]:
    """`how` is what the user types for everything. It is longer than a screen only if the glance leaves no room."""
    if not glance.left_out and _height(whole := glance.with_assumptions()) <= SCREEN_LINES:
        return whole
    for each in _ever_shorter(glance):
        if (room := _room(each, how)) > 0 and _height((endings := list(_endings(each, how)))[-1]) <= room:
            return [*each.blocks, *next(own for own in endings if _height(own) <= room)]
    # An answer that fills the screen by itself scrolls whatever is cut, so it may as well keep its settings.
    fullest = _opened(glance)
    return [*fullest.blocks, *list(_endings(fullest, how))[-1 if _room(fullest, how) > 0 else _COUNTED]]


def _ever_shorter(glance: Glance) -> Iterator[Glance]:
    """Every spare row goes before any assumption does."""
    tried = []
    for each in map(_opened, chain([glance], glance.briefer())):
        tried.append(each)
        yield each
    for equally_thin in zip_longest(*map(_thinned, tried)):
        yield from filter(None, equally_thin)


def _opened(glance: Glance) -> Glance:
    """With all that comes before its settings."""
    about = [*odds_text.era_note(glance.sweeps, whole=False), *odds_text.choices_found(glance.sweeps)]
    return replace(glance, blocks=[*glance.blocks, *about])


def _thinned(glance: Glance) -> Iterator[Glance]:
    """The last resort: tables of choices go, and then the rules' own assumptions are only counted, one by one."""
    blocks = [each for each in glance.blocks if not (isinstance(each, Table) and each.aside)]
    left_out = [*glance.left_out, *(["the best play in each case"] if len(blocks) < len(glance.blocks) else [])]
    # The note on eras is the last of them, and the one that a reader can least do without.
    assumptions = [each for each in blocks if isinstance(each, Note) and each.kind == "assumption"]
    for cut in range(len(assumptions) + 1):
        kept = [each for each in blocks if each not in assumptions[:cut]]
        yield replace(glance, blocks=kept, left_out=[*left_out, *more(cut, "assumption")])


def _room(glance: Glance, how: str) -> int:
    """The lines that are left for an ending."""
    return SCREEN_LINES - _height([*glance.blocks, Note(how)]) + 1


def is_too_wide(table: Table) -> bool:
    from simcore.reporting import terminal

    return terminal.is_too_wide(table)


def _height(blocks: Sequence[Block]) -> int:
    """In lines. A long table is not laid out just to learn that it is too long."""
    from simcore.reporting.terminal import lines_on_screen  # A page has no terminal, and does without Rich.

    rows = sum(len(block.rows) for block in blocks if isinstance(block, Table))
    return rows if rows > SCREEN_LINES else lines_on_screen(blocks)


def _endings(glance: Glance, how: str) -> Iterator[list[Block]]:
    """From the fullest to the shortest: first the rulings are only counted, then defaults go, the last one first."""
    stated = {sweep: odds_text.stated(sweep, [*glance.varying, *_later_links(sweep)]) for sweep in glance.sweeps}
    telling = {path for sweep, paths in stated.items() for path in paths if _is_telling(sweep, path)}
    defaults = [path for path in dict.fromkeys(chain(*stated.values())) if path not in telling]
    ways = _rulings(glance.sweeps)
    for rulings, cut in [*((way, 0) for way in ways), *((ways[-1], count + 1) for count in range(len(defaults)))]:
        unsaid = defaults[len(defaults) - cut :]
        settings = _settings({sweep: [each for each in paths if each not in unsaid] for sweep, paths in stated.items()})
        rest = [*glance.left_out, *more(cut, "setting"), *(["the rulings in full"] if rulings else [])]
        yield [Note(each) for each in (*settings, rulings, f"{how} shows {joined(rest)}." if rest else "") if each]


def _settings(shown: Mapping[Sweep, list[str]]) -> list[str]:
    """A line for each sweep, or for several that differ only in their rules."""
    lines: dict[tuple[str, str], dict[str, None]] = {}
    for sweep, paths in shown.items():
        own = sweep.scenario.name, settings_text({path: sweep.values[path] for path in paths})
        lines.setdefault(own, {})[sweep.ruleset.name] = None
    return [odds_text.settings_line(name, joined(list(rules)), text) for (name, text), rules in lines.items()]


def _later_links(sweep: Sweep) -> list[str]:
    """Such as host2, which only repeats a part of host=easy+hard."""
    chains = [path for path in sweep.values if sweep.fields[path].linking]
    later = {link_name(path, place) for path in chains for place in range(1, MOST_HOSTS)}
    return [path for path in later if path not in sweep.fixed and path not in sweep.swept]


def _is_telling(sweep: Sweep, path: str) -> bool:
    """Whether it was given, or is a preset that stands for many others."""
    field = sweep.fields[path]
    is_preset = bool(field.table) and sweep.values[path] != "none" and not is_series(field.type)
    return is_preset or "." in path or path in sweep.fixed or path in sweep.swept


def _rulings(sweeps: Sequence[Sweep]) -> list[str]:
    """Ways to tell of them, from the fullest to the shortest."""
    values: dict[str, dict[str, None]] = {}
    assumed: dict[str, None] = {}
    for sweep in sweeps:
        for path, value in sweep.values.items():
            if (field := sweep.fields[path]).role == "ruling":
                values.setdefault(name := path.removeprefix("rules."), {})[typed(value)] = None
                assumed |= {name: None} if field.assumed else {}

    def named(heading: str, names: Collection[str]) -> str:
        return f" {heading}: {', '.join(name + '=' + ' or '.join(values[name]) for name in names)}." if names else ""

    every = named("Rulings", [name for name in values if name not in assumed]) + named("Assumed", assumed)
    count = f"It rests on {counted(len(values), 'ruling')}" + (f", {len(assumed)} of them assumed." if assumed else ".")
    differing = named("The rulesets differ in", [name for name, own in values.items() if len(own) > 1])
    return [every.strip(), count + (differing or named("Assumed", assumed)), count] if values else [""] * (_COUNTED + 1)
