"""How to run: the method, the number of trials or the precision, the seed, the workers and the observer."""

import os
import re
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from simcore.engine.declare.binding import whole_number
from simcore.support import numerals
from simcore.support.errors import BadInput, about, unknown
from simcore.support.files import word
from simcore.support.progress import Observer

DEFAULT_SEED = 2057
DEFAULT_TRIALS = 1_000_000
MOST_TRIALS = 10**12
MOST_WORKERS = 1024
# With an executor, the workers are threads that wait for it: so many chunks are out at once.
CHUNKS_AWAY = 32
METHODS = ("auto", "exact", "simulate")


@dataclass(frozen=True)
class Options:
    method: str
    trials: int
    precision: float | None
    seed: int
    workers: int
    trials_given: bool = False
    executor: Executor | None = None
    observer: Observer | None = None
    """Whatever starts a command puts it in force, with `progress.observed`."""

    def by_default(self, trials: int) -> "Options":
        """These options for an analysis that has a usual number of trials of its own."""
        return self if self.trials_given else replace(self, trials=trials)


def options(
    *,
    method: str | None = "auto",
    trials: Any = None,
    precision: Any = None,
    seed: Any = None,
    workers: Any = None,
    executor: Executor | None = None,
    observer: Observer | None = None,
) -> Options:
    """Checked options. Numbers may be text, as typed: '1e6', '1,000,000', '0.1%'."""
    if executor is not None and not hasattr(executor, "submit"):
        raise BadInput("executor must be a concurrent.futures.Executor. For a Dask client, use client.get_executor().")
    method = "auto" if method is None else method
    if word(method) not in METHODS:
        raise unknown("method", method, METHODS)
    if trials is not None and precision is not None:
        raise BadInput("Give trials or precision, not both: precision chooses the number of trials.")
    if word(method) == "exact" and (trials is not None or precision is not None):
        raise BadInput("Method 'exact' plays no trials. Leave out trials and precision, or use method 'auto'.")
    return Options(
        word(method),
        DEFAULT_TRIALS if trials is None else count("trials", trials, 1, MOST_TRIALS),
        None if precision is None else _precision(precision),
        DEFAULT_SEED if seed is None else count("seed", seed, 0, 2**63 - 1),
        (CHUNKS_AWAY if executor else _cores()) if workers is None else count("workers", workers, 1, MOST_WORKERS),
        trials is not None,
        executor,
        observer,
    )


def count(name: str, value: Any, low: int, high: int) -> int:
    with about(name):
        number = numerals.grouped(name, value, low, high)
    if number is None:
        number = whole_number(value)
    if number is None:
        with suppress(ValueError):
            number = whole_number(float(str(value)))
    if number is None or not low <= number <= high:
        raise BadInput(f"{name}={value} is not allowed. Use a whole number from {low} to {high:,}.", setting=name)
    return number


def fraction(name: str, value: Any) -> float:
    """0.001 from '0.1%' or from 0.001."""
    text = str(value).strip()
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
            ways = f"Write {text.replace(',', '')} if the comma marks thousands, or else {text.replace(',', '.')}."
            raise BadInput(f"{name}={text} is ambiguous. {ways}", setting=name) from None
        raise BadInput(f"{name}={value} is not a number. Write it like 0.1% or 0.001.", setting=name) from None


def _precision(value: Any) -> float:
    precision = fraction("precision", value)
    if not 0 < precision < 0.1 + 1e-9 * str(value).strip().endswith("%"):
        raise BadInput(f"precision={value} is out of range. Use a percentage above 0% and up to 10%, such as 0.1%.")
    return precision


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
