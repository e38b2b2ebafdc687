"""TOML as text: mending what people type into it, and rewriting its strings with all else left in place."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

PROSE_KEYS = {"title", "text", "finding", "evidence", "about", "test"}
_PIECE = re.compile(
    r"""
    (?P<remark> \#.* | ^```.* )
    | (?P<lead> (?<![\w.-]) ["']? (?P<key> [\w.-]++ ) ["']? [ \t]* = [ \t]* )?
      (?P<string>
          (?P<long>
              "{3} (?: [^\\] | \\[\s\S] )*? "{3,5}
            | '{3} [\s\S]*? '{3,5}
            | [“”„]{3} [\s\S]*? ["“”]{3}
          )
        | " (?: [^"\\\n] | \\. )*+ "
        | ' [^'\n]*+ '
        | ["“”„] [^"“”„\n]*+ ["“”]
        | [‘’] .*? [‘’'] (?! \w )
      )
    """,  # noqa: RUF001
    re.VERBOSE | re.MULTILINE,
)
_GAPS = re.compile(rf"{_PIECE.pattern} | (?P<gap> (?<=\n\n) \s*\n | (?<![ \t]) [ \t]++ $ )", _PIECE.flags)
"""What remarks leave behind, outside any string."""
_FILE_NAME = re.compile(r"^[A-Za-z]:\\|\.[A-Za-z]\w{1,4}(?::[\w-]+)?\s*$")
_KEY_LINE = re.compile(r"""\s*(?:(\[+[\w."' -]+\]+)\s*$|((?:[\w. -]|"[^"]*"|'[^']*')+?)\s*=)""")


def remarks_in(text: str) -> list[str]:
    return [piece[0].rstrip() for piece in _PIECE.finditer(text) if piece[0].startswith("#")]


def mended(text: str, folder: Path, *, with_remarks: bool = False) -> str:
    """Undoes a Mac's curly quotes, a wiki's code fence and Windows' backslashes. Lines stay put."""

    def mend(piece: re.Match[str]) -> str:
        if piece["remark"]:
            return piece[0] if with_remarks and piece[0].startswith("#") else ""
        string = piece["string"]
        quote = '"' if string[0] in '"“”„' else "'"
        if piece["long"]:
            return f"{piece['lead'] or ''}{quote * 3}{string[3:-3]}{quote * 3}"
        inside = string[1:-1]
        if "\\" in inside and (piece["key"] or "").lower() not in PROSE_KEYS:
            inside = _with_slashes(inside, quote, folder)
        return f"{piece['lead'] or ''}{quote}{inside}{quote}"

    return _PIECE.sub(mend, text)


def _with_slashes(inside: str, quote: str, folder: Path) -> str:
    r"""A file's name as every system reads it: the \n of "fixes\new.toml" is no line break."""
    escaped = quote == '"' and "\\" not in re.sub(r"\\\\|\\u[0-9A-Fa-f]{4}", "", inside)
    name = inside.replace("\\\\", "/") if escaped else re.sub(r"\\+", "/", inside)
    if inside.startswith("\\\\"):  # A network share.
        name = "//" + name.lstrip("/")
    return name if '"' not in inside and (_FILE_NAME.search(inside) or os.path.isfile(folder / name)) else inside


def rewritten(text: str, change: Callable[[str], str], without: str) -> str:
    """Mended text with each string changed, and the key `without` left out."""

    def rewrite(piece: re.Match[str]) -> str:
        if (piece["key"] or "").lower() == without and not text[: piece.start()].rpartition("\n")[2].strip():
            return ""
        old = tomllib.loads(f"value = {piece['string']}")["value"]
        new = change(old)
        if new == old:
            return piece[0]
        # Only a long string is sure to be read back with its line breaks.
        lines = "\n".join(json.dumps(line, ensure_ascii=False)[1:-1] for line in new.split("\n"))
        is_key = text[piece.end() :].lstrip(" \t").startswith("=")
        spelt = f'"""\n{lines}"""' if "\n" in new and not is_key else json.dumps(new, ensure_ascii=False)
        return f"{piece['lead'] or ''}{spelt}"

    return _GAPS.sub(lambda piece: "" if piece["gap"] else piece[0], _PIECE.sub(rewrite, text)).strip()


def problem(text: str, error: Exception) -> tuple[int, str]:
    """The line at which TOML stopped, and what is wrong with the file."""
    place = re.search(r"at line (\d+)", str(error))
    lines = text.split("\n")[: int(place[1])] if place else text.rstrip().split("\n")
    if twice := _given_twice(lines, str(error)):
        return twice[1], f"gives {twice[0]} twice, the second time at line {twice[1]}. Keep one."
    return len(lines), f"is not valid TOML: {error}.{_hint(lines[-1])}"


def _given_twice(lines: list[str], error: str) -> tuple[str, int] | None:
    """The key or heading, and its line, if that is why TOML stopped at the last of these lines."""
    if inline := re.match("Duplicate inline table key '(.*)'", error):
        return inline[1], len(lines)
    if not error.startswith(("Cannot overwrite", "Cannot declare", "Cannot redefine", "Cannot mutate")):
        return None
    # TOML stops at the end of the value, and a long string may hold lines that look like keys.
    text = _PIECE.sub(lambda piece: re.sub("(?<=\n).+", "", piece[0]), "\n".join(lines))
    keys = [
        (found[1] or found[2], at) for at, line in enumerate(text.split("\n"), 1) if (found := _KEY_LINE.match(line))
    ]
    return keys[-1] if keys else None


def _hint(line: str) -> str:
    """What to type instead of a line that cannot be read, where the slip is a common one."""
    if "\\" in line:
        return " Write / for each \\, or put the text in single quotes: 'C:\\Users\\me\\rules.toml'."
    if re.search(r"=\s*[0-9]+[,. ]+[0-9]", line):
        return ' Write a number without separators (10000), a list in brackets ([4, 6]), a range in quotes ("4..8").'
    if re.search(r"""=\s*(?!true\b|false\b)[^\s"'\[{0-9]|=\s*[0-9.]+\s*%""", line):
        return " Put words and percentages in double quotes, and write true and false in small letters."
    return ""


def line_of(text: str, setting: str, section: int, heading: str = "section") -> int | None:
    """Where a setting's last part is first given, after the start of a [[section]] with this number, or else that."""
    # What stands in a string is no key, unless an equals sign follows it.
    text = _PIECE.sub(lambda piece: _blanked(piece) if piece["lead"] else piece[0], text)
    starts = [each.start() for each in re.finditer(rf"^[ \t]*\[+ *{heading} *\]", text, re.MULTILINE | re.IGNORECASE)]
    start, end = [0, *starts, len(text)][section : section + 2] if 0 < section <= len(starts) else (0, len(text))
    name = "[-_ ]".join(map(re.escape, setting.rpartition(".")[2].split("_")))
    found = setting and re.compile(rf"\b{name}[\"']?[ \t]*[=.\]]", re.IGNORECASE).search(text, start, end)
    return text.count("\n", 0, found.start() if found else start) + 1 if found or section else None


def _blanked(piece: re.Match[str]) -> str:
    return piece["lead"] + re.sub(".", " ", piece["string"])
