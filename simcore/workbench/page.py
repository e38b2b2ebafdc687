"""The page itself: one piece of HTML, and the scripts that it names. Only its pipe differs from place to place."""

import secrets
from base64 import b64encode
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from simcore.reporting.blocks import CREDIT

CHARTING = "plotly.js"
_SCRIPTS = Path(__file__).with_name("scripts")
_templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def scripts() -> dict[str, bytes]:
    """Ours by the names that they import each other by, and the charting library from its own package."""
    plotly = find_spec("plotly")
    library = Path(str(plotly and plotly.origin)).parent / "package_data" / "plotly.min.js"
    own = {path.relative_to(_SCRIPTS).as_posix(): path.read_bytes() for path in sorted(_SCRIPTS.rglob("*.js"))}
    return own | {CHARTING: library.read_bytes()}


def as_link(script: bytes) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(script).decode()}"


def html(pipe: str, links: Mapping[str, str], parts: Mapping[str, str] | None = None) -> str:
    """`links` lead to the scripts. `parts` is whatever else the pipe needs, as text that has no < in it."""
    imports = {f"workbench/{name}": link for name, link in links.items()}
    content = {
        "pipe": pipe,
        "imports": imports,
        "parts": parts or {},
        "nonce": secrets.token_urlsafe(16),
        "credit": CREDIT,
    }
    return _templates.get_template("workbench.html").render(content)
