"""A sweep whose every cell is played as well as a search could find."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

from simcore.engine.choose.choices import Choices, Menu, is_settled
from simcore.engine.choose.contest import Aim
from simcore.engine.choose.racing import NEGLIGIBLE, Effort, Racing
from simcore.engine.choose.search import PlaySearch
from simcore.engine.declare.records import Outcome, Settings, packed
from simcore.engine.declare.sweep import Sweep, values_at
from simcore.engine.run.heats import Stream
from simcore.engine.run.options import Options
from simcore.engine.stats.combining import names_of
from simcore.engine.stats.metrics import measures, one_measure
from simcore.language import parsing
from simcore.support import progress
from simcore.support.errors import BadInput, blaming
from simcore.support.notes import Note
from simcore.support.seals import digest

SEARCH_TRIALS = 1_600_000
"""For each cell, however few its answer takes: no interval shows what a short search has missed."""
OTHER_PLAYS_SHARE = 0.15
"""The share of that which goes on trying the plays that were found elsewhere."""
CLEARLY = 3
"""In standard errors."""
CLEAR_GAIN = 0.02
"""Of the aim's spread: about a point of a chance."""
MOST_NEIGHBOURS = 24
MOST_REMEMBERED = 2_000
_OF_CELLS = "values", "notes", "_unused", "_unused_in_first"


def aim_of(outcome: type[Outcome], text: str | None) -> Aim:
    """By default the outcome's `usual_aim`, or else its first metric that says which way is better."""
    text = text or getattr(outcome, "usual_aim", None)
    if not text:
        every = measures(outcome, outcome.fields)
        text = next((each for each in every if each.sign), every[0]).name
    with blaming(f"In the aim '{text}'"):
        said, text = parsing.aim(text, names_of(outcome))
    if (measure := one_measure(outcome, text)).quantile:
        raise BadInput(f"A quantile moves in steps too coarse to aim at. Use a chance, such as '{measure.metric}<=10'.")
    if not (sign := said or measure.sought):
        raise BadInput(
            f"Does the player want more of {measure.name}, or less? "
            f'Give the aim as "highest {measure.name}" or "lowest {measure.name}".'
        )
    return Aim(measure, sign)


_searches: dict[tuple[Any, ...], tuple[Choices, int]] = {}
"""What the latest ones found, and the trials that they took, by all that they depend on."""


class BestPlay(Sweep):
    """It stands in for the `ordinary` sweep in any analysis."""

    def __init__(self, ordinary: Sweep, aim: Aim, options: Options, effort: int | None = None) -> None:
        vars(self).update({name: own for name, own in vars(ordinary).items() if name not in _OF_CELLS})
        self.ordinary, self.aim, self._options, self._effort = ordinary, aim, options, effort or SEARCH_TRIALS
        self._known: dict[str, Choices] = {}
        self._situations = [values_at(self.swept, each) for each in self.positions.tolist()]
        found = []
        with progress.task("Best play", len(self._situations), "cells") as task:
            for situation in self._situations:
                found.append(self.best_in(situation))
                task.advance()
        # A play that one cell's search has missed would pass for a difference between it and the next.
        self._use_choices([self._better(at, own, _neighbours(at, found), CLEARLY) for at, own in enumerate(found)])

    def _use_choices(self, choices: list[Choices]) -> None:
        self.choices: list[Choices] = choices
        cells = [each | own for each, own in zip(self._situations, choices, strict=True)]
        _, self.cells = self.ordinary.cells_with(cells)
        for name in _OF_CELLS:
            vars(self).pop(name, None)

    def best_in(self, situation: Mapping[str, Any]) -> Choices:
        given = repr(sorted((self.fixed | dict(situation)).items()))
        if given not in self._known:
            how, aim = self._options, self.aim
            cell = digest(repr((self.ruleset.values, given)).encode() + packed(self.ordinary.cell(situation)))
            key = self.scenario, cell, aim.measure.name, aim.sign, self._effort, how.seed, how.workers, id(how.executor)
            if (found := _searches.get(key)) is None:
                search = PlaySearch(self.ordinary, situation, aim, Effort(self._effort), how)
                found = search.best(Choices(), key), search.played
            if not progress.is_winding_up():
                _searches[key] = found
            self._known[given], played = found
            self.searched += played
            if len(_searches) > MOST_REMEMBERED:
                del _searches[next(iter(_searches))]
        return self._known[given]

    def _allowed(self, at: int, play: Mapping[str, Any]) -> Choices:
        return Menu(self.ordinary, self._situations[at]).allowed(Choices(play))

    def _better(
        self, at: int, play: Choices, rivals: Iterable[Mapping[str, Any]], proof: float, least_gain: float = NEGLIGIBLE
    ) -> Choices:
        """In one cell, the best of the rivals if it beats `play` by so many standard errors, and otherwise that."""
        others = [self._allowed(at, each) for each in dict.fromkeys(map(Choices, rivals)) if each != play]
        if not others:
            return play
        effort = Effort(self._effort, least_gain=least_gain)
        racing = Racing(self.ordinary, self._situations[at], self.aim, effort, self._options, Stream.OTHER_PLAYS)
        budget = 0 if progress.is_winding_up() else OTHER_PLAYS_SHARE * self._effort
        winners = racing.race(play, others, budget, proof)
        self.searched += racing.played
        return winners[0].choices if winners else play

    def _needs(self, at: int, play: Choices, instead_of: Choices) -> bool:
        """Whether one cell surely loses about a point by playing the other way."""
        other = self._allowed(at, instead_of)
        return self._better(at, other, [play], CLEARLY, CLEAR_GAIN) != other

    def with_plays_of(self, others: Sequence[Sweep]) -> Self:
        """Each cell takes the play that the same cell has in another sweep, if that is clearly better."""
        plays = [dict(zip(each.positions.tolist(), each.choices, strict=True)) for each in others]
        rivals = ([own[position] for own in plays if position in own] for position in self.positions.tolist())
        tried = copy(self)
        tried._use_choices([tried._better(at, self.choices[at], own, CLEARLY) for at, own in enumerate(rivals)])
        return tried

    def how_played(self) -> dict[str, Any]:
        measure, sign = self.aim
        return {"play": "best", "aim": measure.name if sign == measure.sought else self.aim.as_typed()}

    def held(self, changes: Mapping[str, Any]) -> Choices:
        """The best play for the presets and words among these changes. Numbers get no search of their own."""
        words = {
            path: own
            for path, own in changes.items()
            if not (self.fields[path].chosen or self.fields[path].type is int)
        }
        best = self.best_in(words if self.ordinary.changed(words) else {})
        best = best.without([path for path in best if is_settled(self, path, changes)])
        return best if self.ordinary.changed({**changes, **best}) else Choices()

    def cell(self, changes: Mapping[str, Any]) -> Settings:
        self.ordinary.cell(changes)  # Raises Impossible, with the reason that the user would get.
        return self.ordinary.cell({**changes, **self.held(changes)})

    def adapted(self, every: Sequence[Mapping[str, Any]]) -> list[Settings | None]:
        """It keeps its choices unless others are clearly better, so that a luckier search cannot pass for an effect."""
        plays = [self._adapted(changes) for changes in every]
        start = self._better(0, self.choices[0], [each for each in plays if each is not None], CLEARLY)
        if start != self.choices[0]:
            self._use_choices([start])
            plays = [self._adapted(changes) for changes in every]
        return [
            None if play is None else self.ordinary.cell({**own, **play})
            for own, play in zip(every, plays, strict=True)
        ]

    def _adapted(self, changes: Mapping[str, Any]) -> Choices | None:
        if not self.ordinary.changed(changes):
            return None
        start = self.choices[0].without([path for path in self.choices[0] if is_settled(self, path, changes)])
        effort = Effort(self._effort // 6, proof=CLEARLY, least_gain=CLEAR_GAIN, detours=0)
        search = PlaySearch(self.ordinary, changes, self.aim, effort, self._options)
        found = search.best(start, (self.ordinary, repr(changes)))
        self.searched += search.played
        return found

    @cached_property
    def notes(self) -> list[Note]:
        first = values_at(self.swept, int(self.positions[0]))
        if not any(self.choices) and not any(Menu(self.ordinary, first).alternatives(Choices()).values()):
            text = f"Here {self.scenario.name} leaves its player nothing to choose, so best play is ordinary play."
            return [Note(text, "warning"), *super().notes]
        text = f"This is the best play found for {self.aim}; better may exist."
        return [Note(f"{text} The figures come from trials that its search never saw.", "method"), *super().notes]


def ordinary_of(sweep: Sweep) -> Sweep:
    return sweep.ordinary if isinstance(sweep, BestPlay) else sweep


def align_plays(sweeps: Sequence[BestPlay], variants: int) -> None:
    """Has the cells that will be compared play alike, unless each does clearly better in a way of its own.

    They are `variants` cells in a row, in each of the sweeps. Two plays that serve the aim about as well may differ
    widely in another metric, and the luck of two searches must not pass for a difference between the rules.
    """
    groups: dict[tuple[str, int], list[tuple[BestPlay, int]]] = {}
    for sweep in sweeps:
        for at, position in enumerate(sweep.positions.tolist()):
            groups.setdefault((sweep.ruleset.era, position // variants), []).append((sweep, at))
    for (first, start), *others in groups.values():
        best = first._better(start, first.choices[start], [sweep.choices[at] for sweep, at in others], proof=0)
        shared = best
        for sweep, at in others:
            # The first side gives up a slight edge for a play that is of real use to another.
            theirs = first._allowed(start, sweep.choices[at])
            if shared == best and sweep._needs(at, theirs, shared) and not first._needs(start, best, theirs):
                shared = theirs
        first.choices[start] = shared
        for sweep, at in others:
            if not sweep._needs(at, sweep.choices[at], shared):
                sweep.choices[at] = sweep._allowed(at, shared)
    for sweep in sweeps:
        sweep._use_choices(sweep.choices)


def _neighbours(at: int, plays: list[Choices]) -> list[Choices]:
    return plays[max(at - MOST_NEIGHBOURS // 2, 0) : at + MOST_NEIGHBOURS // 2 + 1]
