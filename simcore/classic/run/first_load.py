"""What the decker loads before the run, and in which order they would give it up. All of it is assumed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated

from simcore.both_eras import flags
from simcore.classic.vocabulary import Utility
from simcore.engine import NONE, Settings
from simcore.engine.declare.binding import assemble

IN_A_HURRY = Utility.ARMOR, Utility.ATTACK, Utility.CAMO, Utility.SHIELD, Utility.RELOCATE, Utility.CLOAK
"""When IC calls for these, there is little or no time to load them. Armor saves more runs than Attack, in less room."""


class Load(Settings):
    """The decker's utilities, and active memory at the start of a visit."""

    memory: int
    sizes: Annotated[tuple[int, ...], Utility]
    order: Annotated[tuple[int, ...], range(len(Utility))]  # every Utility, the most wanted first
    ratings: Annotated[tuple[int, ...], Utility]  # 0 for one that is not loaded
    kept: int  # the set of those that are never unloaded
    stored: int  # the set of those that are not loaded, and could be
    too_large: int  # the set of those that do not fit beside the ones that are kept
    passing: int  # the set of those that only the listed operations call for, and so are spent once those are done
    idle: int  # the set of those that nothing calls for
    wanted_size: int  # Mp of all the others

    def left_out(self) -> int:
        """The set of those that may be called for, and are not loaded."""
        return flags.difference(flags.union(self.stored, self.too_large), self.idle)


@lru_cache(maxsize=256)  # Most cells of a sweep or a search share one.
def first_load(
    memory: int,
    sizes: tuple[int, ...],
    ratings: tuple[int, ...],
    first: tuple[Utility, ...],
    for_the_job: tuple[Utility, ...],
    in_case: tuple[Utility, ...],
) -> Load:
    """Those named `first` are kept. Then come the job's, Sleaze, those that IC may call for, and idle ones.

    Armor goes ahead of the job's if each of those can be swapped in beside it: a swap costs less than a hit.
    """
    memory = sum(sizes) if memory == NONE else memory
    kept = _fitting(dict.fromkeys(first), sizes, memory)
    room = memory - sum(sizes[each] for each in kept)
    largest = max((sizes[each] for each in for_the_job if each not in kept), default=0)
    armor = [Utility.ARMOR] if Utility.SLEAZE in kept and sizes[Utility.ARMOR] + largest <= room else []
    urgent = [each for each in IN_A_HURRY if each in in_case]
    wanted = [*first, *armor, *for_the_job, Utility.SLEAZE, *urgent, *in_case]
    order = tuple(dict.fromkeys([*wanted, *Utility]))
    loaded = _fitting(order, sizes, memory)
    too_large = {each for each in Utility if each not in kept and sizes[each] > room}
    sets = {
        "kept": kept,
        "stored": set(Utility) - loaded - too_large,
        "too_large": too_large,
        "passing": set(for_the_job) - set(in_case),
        "idle": set(Utility) - set(wanted),
    }
    at_first = tuple(ratings[each] if each in loaded else 0 for each in Utility)
    load = {"memory": memory, "sizes": sizes, "order": order, "ratings": at_first}
    load["wanted_size"] = sum(sizes[each] for each in set(wanted))
    return assemble(Load, load | {name: flags.of(own) for name, own in sets.items()})


def _fitting(utilities: Iterable[Utility], sizes: Sequence[int], room: int) -> set[Utility]:
    """In order, each that there is still room for."""
    fitting = set()
    for each in utilities:
        if sizes[each] <= room:
            fitting.add(each)
            room -= sizes[each]
    return fitting
