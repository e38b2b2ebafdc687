"""Faces that fit a result. A roll is one draw, so a replay deals its faces afterwards, as likely as they would be."""

from collections.abc import Sequence
from random import Random

from simcore.dice.odds import HIT, Roll, binomial, chances, reaches

_FACES = [face for face in range(1, 300) if face % 6]
_WEIGHTS = {face: 6.0 ** -(face // 6) for face in _FACES}


def _pick(random: Random, weights: Sequence[float]) -> int:
    return random.choices(range(len(weights)), weights)[0]


def _open_dice(random: Random, count: int, low: int, high: int) -> list[int]:
    """Dice whose sixes add and roll again, each landing from low to high."""
    faces = [face for face in _FACES if low <= face <= high]
    return random.choices(faces, [_WEIGHTS[face] for face in faces], k=count) if count else []


def hit_faces(random: Random, dice: int, hits: int) -> list[int]:
    return random.choices(range(1, HIT), k=dice - hits) + random.choices(range(HIT, 7), k=hits)


def with_sixes(faces: list[int], sixes: int) -> list[int]:
    misses = [face for face in faces if face < HIT]
    return misses + [HIT] * (len(faces) - len(misses) - sixes) + [6] * sixes


def with_ones(random: Random, faces: list[int], at_least: int, reached: bool) -> list[int]:
    hits = [face for face in faces if face >= HIT]
    misses = len(faces) - len(hits)
    ones = _pick(random, [p * ((k >= at_least) == reached) for k, p in enumerate(binomial(misses, 1 / 4))])
    return [1] * ones + random.choices(range(2, HIT), k=misses - ones) + hits


def opposed_hits(random: Random, pool: int, opposing: int, net: int) -> tuple[int, int]:
    pairs = [(own, other) for own in range(pool + 1) for other in range(opposing + 1) if max(own - other, 0) == net]
    ours, theirs = binomial(pool, reaches(HIT)), binomial(opposing, reaches(HIT))
    return pairs[_pick(random, [ours[own] * theirs[other] for own, other in pairs])]


def success_faces(random: Random, dice: int, tn: int, successes: int) -> list[int]:
    return _open_dice(random, dice - successes, 1, tn - 1) + _open_dice(random, successes, tn, _FACES[-1])


def highest_faces(random: Random, dice: int, highest: int) -> list[int]:
    if not dice:
        return []
    ties = (reaches(highest) - reaches(highest + 1)) / (1 - reaches(highest + 1))
    on_top = 1 + _pick(random, list(binomial(dice, ties)[1:]))
    return _open_dice(random, dice - on_top, 1, highest - 1) + [highest] * on_top


def shares(random: Random, roll: Roll, dice: int, other: int, total: int) -> list[int]:
    """What each die added to a total."""
    one, dealt = chances(roll, 1, other), []
    for left in reversed(range(dice)):
        rest = chances(roll, left, other)
        dealt.append(
            _pick(random, [p * rest[total - k] if 0 <= total - k < len(rest) else 0 for k, p in enumerate(one)])
        )
        total -= dealt[-1]
    return dealt


def exploding_faces(random: Random, dice: int, hits: int) -> list[str]:
    """Each die with its rerolls, such as '6+6+2'."""
    chains = []
    for own in sorted(shares(random, Roll.EXPLODING_HITS, dice, 0, hits)):
        # Ending on a five is 6 to 4 against one more six and then a miss.
        ends_on_five = own > 0 and random.random() < 0.6
        chain = [6] * (own - 1) + [HIT] if ends_on_five else [6] * own + [random.randrange(1, HIT)]
        chains.append("+".join(map(str, chain)))
    return chains
