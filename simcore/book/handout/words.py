"""A handout's page."""

from pathlib import Path

from simcore.analyses.choice_worth import FIRST_DROPPED
from simcore.book.handout import cards, rules
from simcore.book.handout.small_print import small_print
from simcore.book.handout.sums import Figure, Sums
from simcore.book.handout.ways import EASIER, HARDER, LEAST
from simcore.both_eras.characters.entries import tidy
from simcore.both_eras.endings import FAILURES, Ending
from simcore.engine.choose.best_play import aim_of
from simcore.reporting.blocks import Block, Cell, Lead, Note, Prose, Row, Table
from simcore.reporting.digits import capital, figure_cell, joined
from simcore.reporting.odds_text import UNTRACED
from simcore.reporting.one_page import Page, Panel
from simcore.support.notes import idle_in

CARDS_IN_A_ROW = 3
MOST_ADVICE = 5
MOST_ENDS = 7
_WAYS = ["Ordinary play", "Best play"]
_ODDS = {
    "success": "Succeeds",
    UNTRACED: "Succeeds untraced",
    "alarm": "Sets off an alarm",
    "traced": "Is traced",
    "hurt": "Is hurt",
    "dead": "Dies",
    "turns": "Turns, on average",
    "rolls": "Rolls, on average",
}
_DIRECTIONS = {EASIER: "easier", HARDER: "harder"}
_ENDINGS = {
    Ending.RETREATED: "Gives up",
    Ending.DUMPED: "Is dumped",
    Ending.KNOCKED_OUT: "Is knocked out",
    Ending.DEAD: "Dies",
    Ending.TIMED_OUT: "Runs out of time",
}


def page(sums: Sums, folder: Path, title: str | None, text: str | None) -> Page:
    sweep = sums.sweep
    decker, hosts = cards.decker_panel(sweep), cards.HostCards(sweep, folder)
    title = title or hosts.title or f"{decker.title} against {joined(hosts.names, 4)}"
    own, panels = [Prose(line) for line in (text or "").splitlines() if line.strip()], hosts.panels(title)
    house_rules = rules.house_rules(sweep)
    rows = [
        [Panel("", [*own, Lead(finding(sums, decker.title)), *idle_in(sweep.notes)])],
        *(panels[at : at + CARDS_IN_A_ROW] for at in range(0, len(panels), CARDS_IN_A_ROW)),
        [Panel("The odds", odds(sums)), Panel("Where runs go wrong", failures(sums, hosts.names))],
        [Panel(f"To make it {word}", way(sums, each, hosts.names)) for each, word in _DIRECTIONS.items()],
        [Panel("The rules to play by", rules.usual_rules(sweep)), Panel("What best play does", advice(sums))],
        *([[Panel("House rules", house_rules)]] if house_rules else []),
        [decker],
    ]
    chain = f" through {len(panels)} linked hosts" if len(panels) > 1 else ""
    about = f"{decker.title}'s {sweep.scenario.name}{chain}, under the {sweep.ruleset.root} rules"
    about += " with house rules." if house_rules else "."
    return Page(tidy(title, 200), about, rows, small_print(sums))


def shown(number: Figure) -> Cell:
    """To the nearest point, which is all that a table needs, except close to 0% and 100%."""
    if number.is_probability and 0.1 <= number.value <= 0.99:
        return Cell(f"{number.value:.0%}", number.value, True)
    return figure_cell(*number, most=int(number.is_probability or number.value < 10))


def finding(sums: Sums, decker: str) -> str:
    (usual, best), (untraced, untraced_at_best), (dies, dies_at_best) = (
        [shown(sums.figure(played, metric)) for played in (sums.ordinary, sums.best)]
        for metric in ("success", UNTRACED, "dead")
    )
    told = f"{decker} does the job and gets out in {usual} of runs, and gets away with it untraced in {untraced}."
    if not sums.strategy.choices:
        return f"{told} The chance of dying is {dies}."
    at_best = " either way" if dies.text == dies_at_best.text else f", or {dies_at_best} with best play"
    return (
        f"With ordinary play, {told} The best play found makes that {best}, and {untraced_at_best} untraced. "
        f"The chance of dying is {dies}{at_best}."
    )


def odds(sums: Sums) -> list[Block]:
    rows: list[Row] = [
        [label, *(shown(sums.figure(played, metric)) for played in (sums.ordinary, sums.best))]
        for metric, label in _ODDS.items()
    ]
    return [Table("", ["The decker", *_WAYS], rows, numeric=(1, 2))]


def failures(sums: Sums, names: list[str]) -> list[Block]:
    ends = {(place, way): f"ends=host{place}-{way}" for place in range(1, len(names) + 1) for way in FAILURES}
    shares = {end: [sums.figure(played, name) for played in (sums.ordinary, sums.best)] for end, name in ends.items()}
    largest = {end: max(each.value for each in own) for end, own in shares.items()}
    seen = sorted(filter(largest.get, ends), key=lambda end: -largest[end])
    if not seen:
        return [Prose("No run that was played went wrong.")]
    if len(names) > 1:
        rows: list[Row] = [
            [f"{_ENDINGS[way]} at {names[place - 1]}", *map(shown, shares[place, way])]
            for place, way in sorted(seen[:MOST_ENDS])
        ]
        note = "As shares of all runs." + (" Rarer ends are left out." if len(seen) > MOST_ENDS else "")
        return [Table("", ["The decker", *_WAYS], rows, numeric=(1, 2)), Note(note)]
    heat = "tally" if sums.heat == "tally" else "Overwatch"
    rows = [
        [
            _ENDINGS[way],
            *map(shown, shares[place, way]),
            *(shown(sums.figure(sums.ordinary, f"{number} if outcome={way}")) for number in ("turns", sums.heat)),
        ]
        for place, way in seen
    ]
    table = Table("", ["The decker", "Ordinary", "Best", "Turn", capital(heat)], rows, numeric=range(1, 5))
    return [table, Note(f"The turn and the {heat} are averages at the end of such runs, with ordinary play.")]


def advice(sums: Sums) -> list[Block]:
    strategy = sums.strategy
    ranked = strategy.rows_of(strategy.aim.measure)[FIRST_DROPPED:]
    if not ranked:
        return [Prose("No way of playing was found that beats ordinary play.")]
    told: list[Block] = [Prose(f"{place}. {row.advice}") for place, row in enumerate(ranked[:MOST_ADVICE], 1)]
    more = f" It makes {len(ranked)} choices in all." if len(ranked) > MOST_ADVICE else ""
    is_usual = strategy.aim == aim_of(sums.sweep.scenario.outcome, None)
    aim = "It weighs success against death, injury and being traced." if is_usual else f"Its aim: {strategy.aim}."
    return [*told, Note(f"What matters most comes first.{more} {aim} Better play may exist.")]


def way(sums: Sums, direction: int, names: list[str]) -> list[Block]:
    if not (found := sums.ways.get(direction)):
        if direction == EASIER and sums.figure(sums.ordinary, UNTRACED).value > 1 - LEAST:
            return [Prose("It could hardly be easier.")]
        if direction == HARDER and sums.figure(sums.ordinary, "success").value < LEAST:
            return [Prose("It could hardly be harder.")]
        return [Prose(f"No one change to a host was found that makes it clearly {_DIRECTIONS[direction]}.")]
    where = f"In {names[found.place]}: " if len(names) > 1 else ""
    rows: list[Row] = [
        [_ODDS[metric], *(shown(sums.figure(played, metric)) for played in (sums.ordinary, sums.adjusted[direction]))]
        for metric in ("success", UNTRACED, "dead")
    ]
    return [Prose(f"{where}{found.words}."), Table("", ["With ordinary play", "Now", "Then"], rows, numeric=(1, 2))]
