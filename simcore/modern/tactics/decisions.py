"""The decker's choices. All are assumed: no source says how to play."""

from simcore.engine import NONE
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.tactics.settings import Forcing, FullDefense, Rebooting, Reconfiguring, SpareAction, Tactics
from simcore.modern.vocabulary import Action, Attribute, limited_by


def is_too_hurt(tactics: Tactics, known: Knowledge) -> bool:
    return known.fullest_monitor >= tactics.damage_borne


def is_outmatched(tactics: Tactics, known: Knowledge) -> bool:
    deadly = known.faces_biofeedback and tactics.deadly_lead != NONE and known.dice_behind >= tactics.deadly_lead
    return deadly or (tactics.outmatched_by != NONE and known.dice_behind >= tactics.outmatched_by)


def way_to_mark(tactics: Tactics, known: Knowledge) -> int:
    if tactics.brute_force == Forcing.NEVER:
        return Action.HACK
    forces = (
        known.alarmed or tactics.brute_force == Forcing.ALWAYS or (tactics.brute_force == Forcing.FILE and known.found)
    )
    return Action.FORCE if forces else Action.HACK


def task_in_hand(tactics: Tactics, known: Knowledge) -> int:
    if not known.inside:
        return Action.ENTER if known.marked else way_to_mark(tactics, known)
    if not known.found:
        return Action.RANSACK
    if known.suspects_bomb and tactics.checks_file:
        return Action.DISARM if known.sees_bomb else Action.INSPECT
    if known.needs_file_mark:
        return way_to_mark(tactics, known)
    return Action.CRACK if known.protected else Action.COPY


def strike(known: Knowledge) -> int:
    """A Data Spike with no dice could only rebound."""
    return Action.SPIKE if known.can_spike else Action.WAIT


def way_out(known: Knowledge) -> int:
    """A link-locked decker who cannot jack out has to crash what holds them."""
    if known.locked:
        return Action.JACK_OUT if known.can_jack_out else strike(known)
    return Action.LEAVE


def spike_target(known: Knowledge) -> int:
    """IC that holds a link-lock if any does, and otherwise the first launched."""
    return known.first_ic if known.locking_ic == NONE else known.locking_ic


def starts_silent(tactics: Tactics) -> bool:
    return tactics.silent and not tactics.silent_late


def means_to_hide(tactics: Tactics, known: Knowledge) -> bool:
    return tactics.hides_in_host and known.can_hide and known.silent and known.task == Action.RANSACK


def should_switch_silence(tactics: Tactics, known: Knowledge) -> bool:
    if known.silent:
        useless = known.spotted and not means_to_hide(tactics, known)
        return tactics.drops_silence and useless and has_time(tactics, known, 1)
    is_looked_for = known.patrolled or known.alarmed
    return tactics.silent and known.task == Action.ENTER and is_looked_for and not known.spotted


def tries_again(tactics: Tactics, known: Knowledge) -> bool:
    """Whether a decker who is out would reboot and come back."""
    wanted = tactics.reboots != Rebooting.NEVER and not (known.copied or known.destroyed)
    too_hot = tactics.reboots == Rebooting.WHEN_QUIET and known.alarmed and known.stays_alert
    return wanted and known.tried and not too_hot and known.visits_left > 0 and not is_too_hurt(tactics, known)


def goes_on(tactics: Tactics, known: Knowledge, jacked_out: bool) -> bool:
    """To the next linked host. After jacking out, that takes another visit."""
    able = not jacked_out or (known.visits_left > 0 and tactics.reboots != Rebooting.NEVER)
    return able and not is_too_hurt(tactics, known)


def reboots_first(tactics: Tactics, known: Knowledge, hosts_beyond: int) -> bool:
    """Before hacking the next linked host. Overwatch is highest late, so a visit is kept for each later link."""
    return tactics.reboots_between and known.visits_left > hosts_beyond and tries_again(tactics, known)


def turns_to_stay(tactics: Tactics, known: Knowledge) -> int:
    """Under an alarm, this turn included."""
    patience = tactics.greed_patience if known.looting and tactics.greed_patience != NONE else tactics.patience
    patience = 0 if is_outmatched(tactics, known) else patience
    return patience + (1 if known.found else 0) - known.alarmed_turns


def has_time(tactics: Tactics, known: Knowledge, extra: int) -> bool:
    """Whether, with some `extra` actions first, the file could be found or copied before patience ends."""
    if not (known.alarmed and tactics.leaves_in_time) or turns_to_stay(tactics, known) > 1:
        return True
    steps = 1 + (0 if known.marked else 1) + (0 if known.inside else 1)
    if known.found:
        steps += (1 if known.needs_file_mark else 0) + (1 if known.protected else 0)
        steps += (1 if known.sees_bomb else 2) if known.suspects_bomb and tactics.checks_file else 0
    return steps + extra <= known.actions_left and (known.found or not known.ransacked)


def is_hopeless(tactics: Tactics, pool: int, defense: int) -> bool:
    return pool < tactics.least_dice or 100 * pool < tactics.least_share * defense


def lacks_dice(tactics: Tactics, known: Knowledge) -> bool:
    at_risk = known.alarmed or known.task != Action.COPY
    return known.task != Action.ENTER and is_hopeless(tactics, known.task_pool, known.task_defense if at_risk else 0)


def braves_bomb(tactics: Tactics, pool: int, defense: int, monitor_after: int) -> bool:
    """One who would not try to disarm it lets it go off, if its usual damage would not drive them out."""
    return is_hopeless(tactics, pool, defense) and monitor_after < tactics.damage_borne


def gives_up(tactics: Tactics, known: Knowledge) -> bool:
    out_of_patience = known.alarmed and (turns_to_stay(tactics, known) <= 0 or not has_time(tactics, known, 0))
    out_of_tries = known.task in (Action.HACK, Action.FORCE) and known.failures >= tactics.hack_tries
    out_of_dice = lacks_dice(tactics, known) and not should_switch_silence(tactics, known)
    marked = tactics.reboots == Rebooting.WHEN_MARKED and known.bears_mark and tries_again(tactics, known)
    return is_too_hurt(tactics, known) or known.destroyed or out_of_patience or out_of_tries or out_of_dice or marked


def is_done(known: Knowledge) -> bool:
    return known.copied and not known.looting


def wants_more(tactics: Tactics, known: Knowledge) -> bool:
    """Nobody stays for paydata after convergence."""
    return known.files_taken < tactics.greed and not known.converged


def is_too_hot_to_loot(tactics: Tactics, known: Knowledge) -> bool:
    """One whose patience for paydata has a limit starts on no file with IC after them, or with convergence near."""
    if not known.looting or tactics.greed_patience == NONE or (known.found and not known.needs_file_mark):
        return False
    is_pursued = known.spotted and known.first_ic != NONE
    return is_pursued or known.reckoning >= (tactics.greed_marks_until if known.found else tactics.greed_ransacks_until)


def passes_over(tactics: Tactics, known: Knowledge, next_pool: int) -> bool:
    """The file of paydata that has just resisted them. The next one costs no dice for retrying."""
    is_stubborn = known.failures >= tactics.hack_tries or is_hopeless(tactics, next_pool, known.task_defense)
    return known.looting and known.found and known.failures > 0 and is_stubborn


def hunkers_down(tactics: Tactics, known: Knowledge) -> bool:
    """To use Cleaner before looting on, as in Matrix Search's example."""
    return known.looting and not known.alarmed and known.reckoning >= tactics.greed_cleans_from


def cleans(tactics: Tactics, known: Knowledge, monitor_after: int) -> bool:
    """With an action that would be spent waiting. They cannot see the score, so mostly once a turn has to do.

    The worst fading must not drive them out.
    """
    return (
        (hunkers_down(tactics, known) or not known.cleaned)
        and not known.converged
        and monitor_after < tactics.damage_borne
    )


def action_on_host(tactics: Tactics, known: Knowledge) -> int:
    if is_done(known) or gives_up(tactics, known) or is_too_hot_to_loot(tactics, known):
        # After convergence, the grid strikes anyone who walks out of the host.
        return Action.JACK_OUT if known.converged and not known.locked else way_out(known)
    if known.task == Action.RANSACK and not (known.ransacked or (tactics.bides and known.acted and not known.alarmed)):
        return Action.RANSACK
    if should_switch_silence(tactics, known):
        return Action.SWITCH_SILENCE
    if known.task != Action.RANSACK:
        return known.task
    if known.spotted and means_to_hide(tactics, known):
        return Action.HIDE
    if known.first_ic == NONE or not known.spotted or tactics.spare_action == SpareAction.WAIT:
        return Action.WAIT
    return Action.DEFEND if tactics.spare_action == SpareAction.DEFEND else strike(known)


def action_in_encounter(tactics: Tactics, known: Knowledge) -> int:
    if known.berserk:
        return Action.SPIKE
    if is_too_hurt(tactics, known):
        return way_out(known)
    ignores = tactics.ignores_harmless and known.can_ignore
    if tactics.hides and known.can_hide and not (ignores and known.foe_is_done):
        return Action.HIDE
    if ignores:
        return Action.DEFEND
    return way_out(known) if is_outmatched(tactics, known) or not known.can_spike else Action.SPIKE


def interrupts(tactics: Tactics, known: Knowledge, dangerous: bool) -> bool:
    """Whether to meet an attack with Full Matrix Defense."""
    if tactics.full_defense in (FullDefense.NEVER, FullDefense.ALWAYS):
        return tactics.full_defense == FullDefense.ALWAYS
    return known.can_spare_action or (dangerous and tactics.full_defense == FullDefense.DANGER)


def attributes_wanted(tactics: Tactics, known: Knowledge, action: int, limits: bool) -> tuple[int, int]:
    """Where the deck's best attribute should go, and its next best."""
    in_danger = known.spotted or (known.found and not known.alarmed)  # Patrol looks only at a Ransack action.
    defense: int = Attribute.FIREWALL if in_danger else Attribute.SLEAZE
    task = limited_by(action) if limits or action == Action.SPIKE else NONE
    if task in (NONE, defense):
        return defense, Attribute.DATA_PROCESSING if in_danger or limits else Attribute.FIREWALL
    is_watched = known.alarmed or known.spotted or action == Action.RANSACK
    is_wary = tactics.reconfigures == Reconfiguring.DEFENSE_FIRST and is_watched and not known.berserk
    return (defense, task) if is_wary else (task, defense)
