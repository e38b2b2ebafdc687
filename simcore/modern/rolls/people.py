"""Sets of people, such as a search party or those at hand to help. Each person is known by a place, from 0."""

from collections.abc import Iterator

from simcore.both_eras import flags


def the_first(count: int) -> int:
    return flags.only(count) - 1


def among(people: int, count: int) -> Iterator[int]:
    """Those of them who have one of the first `count` places."""
    for place in range(count):
        if flags.has(people, place):
            yield place


def how_many(people: int, count: int) -> int:
    found = 0
    for _ in among(people, count):
        found += 1
    return found
