"""The analyses as users call them: each result remembers its request and its files, so that it can be saved."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from simcore import api
from simcore.engine.sweep import MOST_CELLS
from simcore.files import watching
from simcore.packing import Pack
from simcore.recipe import Recipe

if TYPE_CHECKING:
    from simcore.result import Answer

P = ParamSpec("P")
AnswerT = TypeVar("AnswerT", bound="Answer")


def plain(value: Any) -> Any:
    """An argument as JSON can hold it."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    if isinstance(value, Iterable):
        return [plain(each) for each in islice(value, MOST_CELLS + 1)]  # One too many, for the sweep to refuse.
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def recorded(analysis: Callable[P, AnswerT]) -> Callable[P, AnswerT]:
    @wraps(analysis)
    def run(*args: P.args, **kwargs: P.kwargs) -> AnswerT:
        inspect.signature(analysis).bind(*args, **kwargs)
        given = dict(zip(inspect.signature(analysis).parameters, args, strict=False)) | kwargs
        running = {name: given.pop(name) for name in api.Running.__annotations__ if name in given}
        # It runs from the arguments as they will be stored, so that a second run cannot differ.
        arguments = plain(given)
        with watching() as read:
            result = analysis(**arguments, **running)  # type: ignore[arg-type]
        pack = Pack(arguments, Path(), read)
        result.recipe, result.renamed = Recipe.of(analysis.__name__, pack, plain(running)), pack.renamed
        return result

    return run


audit = recorded(api.audit)
compare = recorded(api.compare)
convert = recorded(api.convert)
odds = recorded(api.odds)
sensitivity = recorded(api.sensitivity)
solve = recorded(api.solve)
