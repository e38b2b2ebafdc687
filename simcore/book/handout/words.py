"""A handout's page."""

import re
from pathlib import PureWindowsPath
from typing import Any

from simcore.analyses.choice_worth import FIRST_DROPPED
from simcore.analyses.playbook.words import is_clear
from simcore.analyses.sensitivity.words import rows_of
from simcore.book.handout import cards
from simcore.book.handout.sums import Figure, Sums
from simcore.both_eras.characters.entries import tidy
from simcore.both_eras.endings import FAILURES, Ending
from simcore.engine.declare.links import link_name
from simcore.engine.stats.played import worst_of
from simcore.reporting.blocks import Block, Cell, Lead, Note, Prose, Row, Table
from simcore.reporting.digits import capital, figure_cell, joined, typed
from simcore.reporting.odds_text import LIKELY, cut_short
from simcore.reporting.one_page import Page, Panel
from simcore.saved.packing import replacing
from simcore.support.notes import idle_in
from simcore.version import __version__

CARDS_IN_A_ROW = 3
MOST_ADVICE = 5
MOST_CHANGES = 4
MOST_ENDS = 7
_WAYS = ["Ordinary play", "Best play"]
_ODDS = {
    "success": "Succeeds",
    "clean": "Succeeds with no alarm or trace",
    "alarm": "Sets off an alarm",
    "traced": "Is traced",
    "hurt": "Is hurt",
    "dead": "Dies",
    "turns": "Turns, on average",
    "rolls": "Rolls, on average",
}
_ENDINGS = {
    Ending.RETREATED: "Gives up",
    Ending.DUMPED: "Is dumped",
    Ending.KNOCKED_OUT: "Is knocked out",
    Ending.DEAD: "Dies",
    Ending.TIMED_OUT: "Runs out of time",
}
_NAMES = {"mpcp": "MPCP", "io": "I/O speed", "read_write": "Read/Write", "security": "Security Value"}
_NAMES |= {
    "karma": "Karma Pool",
    "response": "Response Increase",
    "math_spu": "Math SPU",
    "start_tally": "starting tally",
}
_NAMES |= {"helpers": "number of helpers", "visits": "number of visits", "noise": "noise", "file_size": "file's size"}


def page(sums: Sums, title: str | None, text: str | None = None) -> Page:
    sweep = sums.sweep
    decker, hosts = cards.decker_panel(sweep), cards.host_panels(sweep)
    own = [Prose(line) for line in (text or "").splitlines() if line.strip()]
    rows = [
        [Panel("", [*own, Lead(finding(sums, decker.title)), *idle_in(sweep.notes)])],
        [Panel("The odds", odds(sums)), Panel("Where runs go wrong", failures(sums))],
        [Panel("What best play does", advice(sums)), Panel("The one change", changes(sums, decker.title))],
        *(hosts[at : at + CARDS_IN_A_ROW] for at in range(0, len(hosts), CARDS_IN_A_ROW)),
        [decker],
    ]
    title = title or f"{decker.title} against {joined(cards.host_names(sweep), 4)}"
    about = f"{capital(sweep.scenario.name)}, under the {sweep.ruleset.name} rules."
    return Page(tidy(title, 200), about, rows, small_print(sums))


def shown(number: Figure) -> Cell:
    """To the nearest point, which is all that a table needs, except close to 0% and 100%."""
    if number.is_probability and 0.1 <= number.value <= 0.99:
        return Cell(f"{number.value:.0%}", number.value, True)
    return figure_cell(*number, most=int(number.is_probability or number.value < 10))


def finding(sums: Sums, decker: str) -> str:
    (usual, best), (dies, dies_at_best) = (
        [shown(sums.figure(played, metric)) for played in (sums.ordinary, sums.best)] for metric in ("success", "dead")
    )
    traced = sums.figure(sums.ordinary, "traced")
    but = f", is traced in {shown(traced)}" if traced.value >= LIKELY else ""
    if not sums.strategy.choices:
        return f"{decker} does the job and gets out in {usual} of runs{but}, and dies in {dies}."
    at_best = " either way" if dies.text == dies_at_best.text else f", or {dies_at_best} with best play"
    return (
        f"With ordinary play, {decker} does the job and gets out in {usual} of runs{but.replace(',', ', and')}. "
        f"The best play found does the job in {best}. The chance of dying is {dies}{at_best}."
    )


def odds(sums: Sums) -> list[Block]:
    rows: list[Row] = [
        [label, *(shown(sums.figure(played, metric)) for played in (sums.ordinary, sums.best))]
        for metric, label in _ODDS.items()
    ]
    return [Table("", ["The decker", *_WAYS], rows, numeric=(1, 2))]


def failures(sums: Sums) -> list[Block]:
    names = cards.host_names(sums.sweep)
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
    more = f" 'simcore playbook' has all {len(ranked)}." if len(ranked) > MOST_ADVICE else ""
    return [*told, Note(f"What matters most comes first.{more} The aim: {strategy.aim}. Better play may exist.")]


def changes(sums: Sums, decker: str) -> list[Block]:
    # A first point of Resonance is no point more, but another character.
    rows = [row for row in rows_of(sums.steps, 0) if row.setting != "decker.resonance" or (row.base and row.value)]
    clear = sorted(filter(is_clear, rows), key=lambda row: -abs(row.difference))
    if not clear:
        return [Prose("No single point of any stat makes a difference that shows.")]
    top, *others = clear
    owners = {"decker": decker} | {link_name("host", at): name for at, name in enumerate(cards.host_names(sums.sweep))}

    def then(row: Any) -> Cell:
        return shown(Figure(row.estimate, row.low, row.high, True))

    text = (
        f"{'Raise' if top.value > top.base else 'Lower'} {stat_name(top.setting, owners)} from {top.base} to "
        f"{top.value}, and success goes from {shown(sums.figure(sums.ordinary, 'success'))} to {then(top)}."
    )
    # The GM holds the hosts, so their best step each way is shown even if the decker's stats do more.
    levers = [next((row for row in clear if is_host(row) and (row.difference > 0) == up), top) for up in (True, False)]
    kept = [row for row in {id(each): each for each in (*levers, *others)}.values() if row is not top][:MOST_CHANGES]
    body: list[Row] = [
        [capital(stat_name(row.setting, owners)), f"{row.base} to {row.value}", then(row)]
        for row in others
        if row in kept
    ]
    least = max(top.difference_low, -top.difference_high)
    is_close = any(max(-row.difference_low, row.difference_high) >= least for row in others)
    note = f"Each stat was moved a point each way, in {top.trials:,} runs of ordinary play." + (
        " The top two are close." if is_close else ""
    )
    return [
        Prose(text),
        *([Table("", ["Other changes", "", "Success"], body, numeric=(1, 2))] if body else []),
        Note(note),
    ]


def is_host(row: Any) -> bool:
    return row.setting.startswith("host")


def stat_name(path: str, owners: dict[str, str]) -> str:
    first, _, rest = path.partition(".")
    name = rest if first in owners else path
    words = _NAMES.get(name) or re.sub("[_.]", " ", name).title()
    return f"{owners[first]}'s {words}" if first in owners else f"the {words}"


def small_print(sums: Sums) -> list[str]:
    sweep, success = sums.sweep, sums.figure(sums.ordinary, "success")
    given = [
        f"{path}={tidy(typed(sweep.values.get(path, value)), 300)}"
        for path, value in sweep.fixed.items()
        if not re.fullmatch(r"decker|host\d*", path)
    ]
    method = (
        f"simcore {__version__} played {int(sums.ordinary.trials[0]):,} runs each way, with seed {sums.options.seed}; "
        f"success is within ±{100 * max(success.high - success.value, success.value - success.low):.1g} points, at 95% "
        f"confidence. 'simcore describe {sweep.scenario.name}' lists the rulings."
    )
    stopped = cut_short(worst_of(sums.ordinary.cut_short(), sums.best.cut_short()))
    notes = [note.text for note in sweep.notes if note not in (*cards.decker_notes(sweep), *idle_in(sweep.notes))]
    p: Any = sweep.cells[0]
    paths = {host.name: PureWindowsPath(host.name).name for host in p.hosts() if cards.is_file(host.name)}
    return [*map(replacing(paths), notes), *stopped, *([f"Also set: {', '.join(given)}."] if given else []), method]
