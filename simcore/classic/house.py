"""What the six house operations do to a host. Their own scenarios and whole runs both come through here."""

from simcore.classic.job import Job
from simcore.classic.rulings import Effects
from simcore.classic.state import Machine
from simcore.classic.tasks import Effect, Hardware, HostEdit, SecurityEdit, Task
from simcore.classic.words import Subsystem, titled
from simcore.dice import Dice
from simcore.engine import NONE


def threshold(p: Job, task: Task) -> int:
    """The net successes that a house operation needs; 0 for any other."""
    return task.thresholds[p.host.color]


def apply(p: Job, host: Machine, dice: Dice, task: Task, net: int) -> int:
    """Carry out a house operation that met its threshold. Returns what it adds to the tally."""
    beyond = net - threshold(p, task)
    counted = net if p.rules.operation_effects == Effects.ALL_NET else beyond
    if task.effect == Effect.SUBVERT_HOST or task.effect == Effect.DESTROY_HOST:  # noqa: SIM109
        lost = min(counted // 2, host.security)
        host.security -= lost
        dice.say(f"  Security Value -{lost}: {host.security}")
        return lost if task.effect == Effect.SUBVERT_HOST else net
    if task.effect == Effect.SUBVERT_SUBSYSTEM:
        host.ratings[task.subsystem] = max(host.ratings[task.subsystem] - counted, 0)
        dice.say(f"  {titled(task.subsystem)} rating: {host.ratings[task.subsystem]}")
        return net // 2
    if task.effect == Effect.DESTROY_NODE:
        host.damage += beyond
        dice.say(f"  The hardware has taken {host.damage} of {toughness(p, task)}.")
    elif task.effect == Effect.EDIT_HOST:
        gained = min(counted, p.rules.edits_per_skill * p.decker.computer - host.edits)
        host.edits += gained
        if task.host_edit != HostEdit.EMBED and gained > 0:
            host.edit_hours += gained * p.rules.edit_hours * dice.d6(label=f"Tens of hours for each of {gained}")
    elif task.effect == Effect.EDIT_SECURITY and task.security_edit == SecurityEdit.LOWER_TALLY:
        host.tally = max(host.tally - counted // 2, 0)
        dice.say(f"  Tally -{counted // 2}: {host.tally}")
    return 0


def toughness(p: Job, task: Task) -> int:
    """The damage that destroys the hardware."""
    slave = p.host.ratings[Subsystem.SLAVE]
    if task.hardware == Hardware.RATED:
        return task.rating
    return slave if task.hardware == Hardware.MASSIVE else (slave + 1) // 2


def goal_met(p: Job, host: Machine, task: Task, wins: int) -> bool:
    """With no goal, one success is enough."""
    if task.goal == NONE:
        return wins > 0
    if task.effect == Effect.SUBVERT_SUBSYSTEM:
        return host.ratings[task.subsystem] <= task.goal
    if task.effect == Effect.DESTROY_NODE:
        return toughness(p, task) - host.damage <= task.goal
    if task.effect == Effect.EDIT_HOST:
        return host.edits >= task.goal
    if task.effect == Effect.EDIT_SECURITY:
        return wins > 0 and host.tally <= task.goal
    return host.security <= task.goal


def switch_on(p: Job, host: Machine) -> None:
    host.security, host.tally = p.host.security, p.start_tally
    for subsystem in range(len(p.host.ratings)):
        host.ratings[subsystem] = p.host.ratings[subsystem]
