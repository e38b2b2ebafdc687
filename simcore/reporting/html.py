"""Blocks as HTML: a whole offline page, or a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from simcore.reporting.blocks import Block, Chart, Document

SIGNATURE = '<meta name="generator" content="simcore">'
"""Marks a page as one that simcore wrote, and so may write again."""


def _image(chart: Chart) -> str:
    from simcore.reporting.canvas import encoded

    return "data:image/svg+xml;base64," + b64encode(encoded(chart.figure, "svg")).decode()


_templates = Environment(
    loader=PackageLoader("simcore.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"image": _image, "kind": lambda block: type(block).__name__.lower()}


def page(document: Document) -> str:
    return _templates.get_template("page.html").render(document=document, signature=SIGNATURE)


def fragment(blocks: Sequence[Block]) -> str:
    return _templates.from_string('{% from "blocks.html" import show %}{{ show(blocks) }}').render(blocks=blocks)
