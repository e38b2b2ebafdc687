"""Monte Carlo balance analysis for Shadowrun's Matrix rules. An unofficial fan tool."""

import importlib
from typing import TYPE_CHECKING, Any

from simcore.errors import BadInput, Impossible
from simcore.version import __version__

if TYPE_CHECKING:
    from simcore.api import (
        audit,
        compare,
        convert,
        describe,
        init,
        odds,
        replay,
        report,
        rulesets,
        scenarios,
        sensitivity,
        solve,
    )
    from simcore.hosts import roll_host, show_host

__all__ = [
    "BadInput",
    "Impossible",
    "__version__",
    "audit",
    "compare",
    "convert",
    "describe",
    "init",
    "odds",
    "replay",
    "report",
    "roll_host",
    "rulesets",
    "scenarios",
    "sensitivity",
    "show_host",
    "solve",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `simcore --help` does not wait for NumPy.
    if name in __all__:
        return getattr(importlib.import_module("simcore.hosts" if name.endswith("_host") else "simcore.api"), name)
    raise AttributeError(f"module 'simcore' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
