"""A pasted line without its markup: table bars, bullets, heading marks, links, tags and remarks."""

import html
import re
from typing import NamedTuple

from simcore.support.files import DASHES

_MARKUP = str.maketrans(
    dict.fromkeys(DASHES, "-") | dict.fromkeys('|^*`_"“”\t', " ") | dict(zip("[]{}", "()()", strict=True))
)
LINKS_AND_TAGS = re.compile(
    r"(?<=\])\([^\s()]*[/.#][^\s()]{0,200}\)|</?[a-z]{1,10}(?: [^<>]{0,200})?/?>|''+|==+|!!"  # Markdown and HTML
    r"|\[\[(?:[^][|]{0,200}\|)?|\]\]|^\s*\{\|.*|\b(?:style|class|align|scope|width)=\"[^\"]{0,200}\" ?\|?"  # Wikis
    r"|\[/?(?:[biu*]|code|quote|list|table|t[rdh]|size|colou?r|url|spoiler)(?:=[^]]{0,200})?\]|^\s*```\w*\s*$"  # Forums
)


class Line(NamedTuple):
    number: int
    text: str
    raw: str

    @property
    def indent(self) -> int:
        return len(re.split(r"[^\W_]", self.raw.expandtabs(), maxsplit=1)[0])

    @property
    def is_remark(self) -> bool:
        """A spreadsheet's #REF! is none."""
        return bool(re.match(r"\s*(#(?!#|[A-Z/0]+[!?]|N/A)|//)", self.raw))

    @property
    def runs_on(self) -> bool:
        return self.raw.rstrip().endswith((",", "+", " and"))

    @property
    def is_heading(self) -> bool:
        return self.is_remark or self.raw.lstrip().startswith(("##", "==", "--"))


def plain(raw: str) -> tuple[str, str]:
    """Its words, and any remark after a # or a //. 'Door #2' has none."""
    line = LINKS_AND_TAGS.sub(" ", re.sub(r"<br ?/?>", ", ", html.unescape(raw)))
    first, *cells = [cell.strip(" *") for cell in re.split(r"[|\t]", line) if cell.strip()] or [""]
    if first.isdecimal() and all(re.search("[A-Za-z]", cell) for cell in cells):  # Events in several columns.
        line = f"{first} {', '.join(cells)}"
    elif len(cells) == 2 and cells[0].isdecimal() and cells[1][:1].isalpha():  # A label, its number and a note.
        line = f"{first} {cells[0]}, {cells[1]}"
    line = re.sub(r"^(?:[^\w(]|o )+", "", " ".join(line.translate(_MARKUP).split()))  # Word's second bullet is an o.
    words, *remark = re.split(r" #(?![0-9])|(?<![^\W\d]) #| //", line, maxsplit=1)
    return words.strip(" ,;").removesuffix("."), "".join(remark).strip()
