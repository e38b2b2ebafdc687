"""The two dice systems, and the four kinds of dice that roll them: sampling, enumerating, narrating and scripted."""

from simcore.dice.base import LOWEST_TN, MOST_POOL, Dice

__all__ = ["LOWEST_TN", "MOST_POOL", "Dice"]
