"""The decker's choices in a fight: which foe, how much of the pool, and what to suppress. All are assumed."""

from simcore.both_eras.conditions import all_of, any_of, only_if
from simcore.classic.tactics.deck import Deck
from simcore.classic.tactics.knowledge import Knowledge
from simcore.classic.tactics.settings import Briefing, Tactics
from simcore.engine import NONE


def would_fight(tactics: Tactics, duel: bool, attacks: bool, watches: bool) -> bool:
    """Of located IC. One that `watches` neither attacks nor guards anything."""
    return any_of(attacks, duel, all_of(watches, tactics.crashes_watchers))


def is_more_urgent(knows: Knowledge, attacks: bool, black: bool, boxes: int) -> bool:
    """Than the foe so far: IC that attacks comes first, then Black IC, and then the nearest to crashing."""
    if knows.foe.icon == NONE:
        return True
    if attacks != knows.foe_attacks:
        return attacks
    if black != knows.foe_is_black:
        return black
    return boxes > knows.foe_boxes


def share_of_pool(knows: Knowledge, percent: int) -> int:
    """Of the full pool, rounded up."""
    return (knows.full_pool * percent + 99) // 100


def pool_for_action(tactics: Tactics, deck: Deck, knows: Knowledge, percent: int) -> int:
    """All that is left, less what is kept for defence, up to that share."""
    kept = knows.full_pool * tactics.defense_percent // 100 if knows.under_attack else 0
    return min(deck.pool - kept, share_of_pool(knows, percent))


def wants_to_suppress(briefing: Briefing, deck: Deck, knows: Knowledge, detection_factor: int, crashed: bool) -> bool:
    """With only the logoff to come, a point of stealth is worth less than a crash on the tally."""
    too_dear = briefing.suppressing_costs_stealth and detection_factor <= briefing.tactics.least_stealth
    wants_no_more = knows.paydata_taken + only_if(knows.at_paydata, 1) >= briefing.greed
    worth_it = crashed and ((knows.awaits_last_file and wants_no_more) or knows.leaving)
    return deck.suppressed < briefing.tactics.suppress and (worth_it or not too_dear)
