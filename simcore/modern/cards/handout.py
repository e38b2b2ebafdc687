"""A modern host on the GM's page: its card, the rules to know, and what the GM could change."""

from collections.abc import Iterator

from simcore.both_eras.host_card import Adjustment, HostSummary, KeyRule, raise_or_lower
from simcore.both_eras.readers.own_words import own_words
from simcore.engine import NONE, Lookup
from simcore.modern.cards.host import paydata_line
from simcore.modern.readers.hosts import host_reading, ic_title
from simcore.modern.rulings.hosts import Opposition
from simcore.modern.rulings.links import Errand
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.vocabulary import Attribute, titled
from simcore.support.files import key

_ERRANDS = {
    Errand.NONE: " and move on",
    Errand.RANSACK: " and ransack it for the way on",
    Errand.COPY_FILE: ", ransack it for one file and copy that",
}
_AGAINST_A_RANSACK = {
    Opposition.NONE: "The host rolls nothing against a Ransack.",
    Opposition.RATING: "The host rolls its Rating in dice against a Ransack.",
    Opposition.TWICE_RATING: "The host rolls twice its Rating in dice against a Ransack.",
}


def summary(p: HostSettings, lookup: Lookup) -> HostSummary:
    given = {titled(each): p.given_attribute(each) for each in Attribute}
    attributes = ", ".join(f"{name} {value}" for name, value in given.items() if value != NONE)
    launched = ["IC drawn afresh for each run"] if p.rolls_ic else [ic_title(row.name) for row in p.ic_rows()]
    rows = [
        ["Rating", str(p.host.rating)],
        ["Attributes", attributes or "Dealt afresh for each run"],
        ["IC", ", ".join(["Patrol", *launched] if p.patrol else launched) or "None"],
    ]
    guards = {"Spider": p.spider}
    guards |= {"File protection": p.protection, "Data bomb": p.data_bomb} if p.errand == Errand.COPY_FILE else {}
    rows += [[name, str(rating)] for name, rating in guards.items() if rating]
    rows += [line.split(": ") for line in paydata_line(p.host)]
    played = {name.lower() for name, rating in guards.items() if rating}
    not_played = [each for each in p.host.not_played.splitlines() if each.partition(" (")[0] not in played]
    job = f"To do here: get a mark, enter{_ERRANDS[p.errand]}."
    return HostSummary(own_words(host_reading(p.host.name, lookup)), "", rows, [job], not_played)


def key_rules(p: HostSettings) -> Iterator[KeyRule]:
    rules = p.rules
    yield KeyRule("The host rolls its Rating + Firewall in dice against a hack, and against copying a file.", "defense")
    yield KeyRule(_AGAINST_A_RANSACK[rules.ransack_opposition], "ransack-progress")
    yield KeyRule("After an alarm the host launches one IC a turn, and runs no more than its Rating.", "ic-launch")
    yield KeyRule(f"IC attacks with {rules.ic_dice} × the host's Rating in dice.", "ic-roll")
    if rules.convergence != NONE:
        yield KeyRule(f"Convergence comes at an Overwatch Score of {rules.convergence}.")
    if p.is_linked():
        alarm = "So does an alarm." if rules.alarm_spreads else "An alarm stays behind."
        yield KeyRule(f"The Overwatch Score carries into the next host. {alarm}")


def adjustments(p: HostSettings) -> Iterator[Adjustment]:
    host = p.host
    own = {key(each): value for each in Attribute if (value := getattr(host, key(each))) != NONE}
    for by in (-1, 1, -2, 2, -3, 3, -5, 5):
        words = f"{raise_or_lower(by)} the Rating from {host.rating} to {host.rating + by}"
        moved = {"rating": host.rating + by} | {name: value + by for name, value in own.items()}
        yield Adjustment(f"{words}, and each attribute by {abs(by)}" if own else words, moved)
    for by in (-1, 1, -2, 2, -3, 3) if "firewall" in own else ():
        words = f"{raise_or_lower(by)} the Firewall from {host.firewall} to {host.firewall + by}"
        yield Adjustment(words, {"firewall": host.firewall + by})
    if p.patrol:
        yield Adjustment("Take out the Patrol IC", {"patrol": False})
    if p.spider:
        yield Adjustment("Take out the spider", {"spider": 0})
    if p.errand == Errand.COPY_FILE:
        if p.protection:
            yield Adjustment("Take the protection off the file", {"protection": 0})
        else:
            yield Adjustment(f"Protect the file at Rating {host.rating}", {"protection": host.rating})
        if p.data_bomb:
            yield Adjustment("Take the data bomb off the file", {"data_bomb": 0})
        else:
            yield Adjustment(f"Put a Rating {host.rating} data bomb on the file", {"data_bomb": host.rating})
