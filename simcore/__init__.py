"""Monte Carlo balance analysis for Shadowrun's Matrix rules. An unofficial fan tool."""

import importlib
import time
from typing import Any

from simcore.support.errors import BadInput as BadInput
from simcore.support.errors import Cancelled as Cancelled
from simcore.support.errors import Impossible as Impossible
from simcore.version import __version__ as __version__

# Each is imported on first use, so that `simcore --help` does not wait for NumPy.
_MODULES = {
    "api": "describe init rulesets scenarios variants",
    "analyses.reopening": "load",
    "book.handout.publish": "handout",
    "book.publish": "Missed report",
    "lab.jupyter": "explore",
    "reporting.rule_text": "show_variant",
    "request.deckers": "show_decker",
    "request.hosts": "roll_host show_host",
    "request.variants": "new_variant",
    "support.progress": "Observer",
    "workbench.publishing.publish": "publish",
    "workbench.serving.server": "app",
}
_IMPORTED_AT = time.time_ns()
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(_module(_HOMES[name]), name)
    if name == "__all__":
        return __dir__()
    if analysis := _module("analyses.catalog").analyses().get(name):
        return _module("analyses.calling").function_of(analysis)
    raise AttributeError(f"module 'simcore' has no attribute '{name}'")


def __dir__() -> list[str]:
    return ["BadInput", "Cancelled", "Impossible", "__version__", *_HOMES, *_module("analyses.catalog").analyses()]


def _module(name: str) -> Any:
    return importlib.import_module(f"simcore.{name}")
