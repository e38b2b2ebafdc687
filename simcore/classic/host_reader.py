"""Reads a host as people type it: a stat line or labelled ratings, then its sheaf as lines or a table."""

import os
import re
from typing import Any

from simcore.classic.event_reader import read_events
from simcore.classic.programs import MOST_PROGRAMS, MOST_STEPS
from simcore.classic.words import MOST_RATING, Alert, Color, Subsystem
from simcore.engine import Source
from simcore.errors import BadInput, blaming
from simcore.files import DASHES, read_text

ROLLED = "rolled"
EXAMPLE = "Orange-8/11/15/13/13/15"
MOST_TALLY = 1000
LONGEST_LINE = 2000

_SUBSYSTEMS = [str(each) for each in Subsystem]
_COLORS = "|".join(map(str, Color))
_LABEL = "|".join(f"{name}|{name[0]}" for name in _SUBSYSTEMS) + "|file"
_RATING = re.compile(rf"(?:\b({_LABEL})(?: rating)?[ :=-]*)?([0-9]+)")
_RATINGS = rf"(?:[ /,;:()-]*(?:\b(?:{_LABEL})(?: rating)?[ :=-]*)?[0-9]++)*+[ /,;().]*"
_CODE = re.compile(
    rf"\b({_COLORS})[ :,-]*(?:(?:security value|security|sv)[ :]*)?([0-9]++)[ :]*(?:\(?acifs\)?)?({_RATINGS})$"
)
_COLOR_ALONE = re.compile(rf"(?:security code|security|colou?r|code)[ :=]+({_COLORS})")
_VALUE_ALONE = re.compile(r"(?:security value|security|sv)[ :=]+([0-9]+)")
_STEP = re.compile(r"(?:(?:at )?(?:tally|trigger step|trigger|step) |at )?([0-9]{1,9})(?![0-9])[ :.)=>→,-]*(.*)")
_HEADINGS = "at|tally|trigger|steps?|events?|security|sheaf|ice?|alerts?|effects?|results?|ratings|subsystems|acifs"
_HEADING = re.compile(rf"(?:(?:{_HEADINGS}|{'|'.join(_SUBSYSTEMS)})\b|[ :/,.…=+-])*+")
_GUARD = re.compile(r"[a-z ]+[ -]+[0-9]+ (?:ic )?(?:attached to|guarding) ")
_LEAD_IN = re.compile(r"^(?:security )?sheaf(?: ?\([^)]*\))? ?:? ?")
_MARKUP = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys('|*`_"\t', " ") | {"[": "(", "]": ")"})


def read_host(text: str, source: Source) -> dict[str, Any] | None:
    """A host from a stat line or a file, or None if the text is meant as neither."""
    path = source.folder / text
    if os.path.isfile(path):
        return {"name": text} | _host(read_text(path), f"{path}, line {{}}", str(path), source)
    if re.search(r"\d\s*[/\n]|\n", text) and not re.search(r"\.[A-Za-z]+$", text):
        return {"name": text.strip()} | _host(text, "host, line {}" if "\n" in text else "host", f"host={text}", source)
    if path.suffix:
        read_text(path)  # Raises, with the reason.
    return None


def read_sheaf(text: str, source: Source) -> dict[str, Any]:
    """A sheaf from its steps, such as '4 Probe-6; 8 Killer-6 + Passive Alert', or 'rolled', or 'none'."""
    if text.strip().lower() == ROLLED:
        return {"name": ROLLED, "rolled": True, "steps": [], "programs": []}
    events: dict[int, list[str]] = {0: []}
    if text.strip().lower() != "none":
        _add_steps(_cleaned(text), events, source)
    steps, programs = [], []
    for number, tally in enumerate(sorted(events)):
        alert, own = read_events(", ".join(events[tally]), source)
        steps.append({"tally": tally, "alert": alert})
        programs += [program | {"step": number} for program in own]
    return {"name": text.strip(), "rolled": False, "steps": steps, "programs": programs}


def _cleaned(line: str) -> str:
    """A line without its markup: table bars, bullets, heading marks, and any remark after a #."""
    first, *cells = [cell.strip(" *") for cell in re.split(r"[|\t]", line) if cell.strip()] or [""]
    if first.isdecimal() and all(re.search("[A-Za-z]", cell) for cell in cells):  # Events in several columns.
        line = f"{first} {', '.join(cells)}"
    line = re.sub(r"^[\s#>•/+-]+", "", line.translate(_MARKUP))
    line = re.sub(r";(?=[^()]*\))", ",", re.split(r"\s(?:#|//)", line)[0])
    return " ".join(line.split()).strip(" ,;").removesuffix(".")


def _host(text: str, place: str, whole: str, source: Source) -> dict[str, Any]:
    stats: dict[str, Any] = {}
    events: dict[int, list[str]] = {}
    for number, raw in enumerate(text.splitlines(), 1):
        with blaming(place.replace("{}", str(number))):
            if len(raw) > LONGEST_LINE:
                raise BadInput(f"The line is longer than the limit of {LONGEST_LINE:,} characters.")
            line, *sheaf = re.split(r"[ ;,.·]+(?=sheaf\b)(?<!security )", _cleaned(raw), maxsplit=1, flags=re.I)
            if re.match(r"\s*(#(?!#)|//)", raw) and not _CODE.search(line.lower()):
                continue
            for part in (line, *sheaf):
                _read_line(part, raw.lstrip().startswith("#"), stats, events, source)
    stats.pop("order", None)
    if sorted(events)[:3] in ([1, 2], [1, 2, 3]) and re.search(r"(?im)^\W*(step 1\b|1[.)] )", text):
        raise BadInput(f"{whole} numbers its steps 1, 2 and so on. Start each step with the tally that triggers it.")
    if missing := [name for name in ("color", "security", *_SUBSYSTEMS) if name not in stats]:
        raise BadInput(f"{whole} gives no {missing[0]}. A host needs a colour and six numbers, as in {EXAMPLE}.")
    steps = [f"{tally} {', '.join(own)}" for tally, own in sorted(events.items())]
    return stats | {"sheaf": "; ".join(steps) or stats.get("sheaf", ROLLED)}


def _read_line(line: str, heading: bool, stats: dict[str, Any], events: dict[int, list[str]], source: Source) -> None:
    lower = line.lower()
    if _HEADING.fullmatch(lower):
        if sorted(order := re.findall("|".join(_SUBSYSTEMS), lower)) == sorted(_SUBSYSTEMS):
            stats["order"] = order
        return
    if match := _CODE.search(lower):
        _set(stats, "color", match[1])
        _set(stats, "security", match[2])
        _add_ratings(match[3], stats)
    elif stats and re.fullmatch(r"(security )?sheaf ?:? ?none", lower):
        stats["sheaf"] = "none"
    elif match := _COLOR_ALONE.fullmatch(lower):
        _set(stats, "color", match[1])
    elif match := _VALUE_ALONE.fullmatch(lower):
        _set(stats, "security", match[1])
    elif lower.isdecimal() and stats.keys() >= set(_SUBSYSTEMS):  # A table pasted with one cell on each line.
        _add_steps(line, events, source)
    elif _GUARD.match(lower):
        _add_steps(f"0 {line}", events, source)
    elif not any(events.keys() - {0}) and re.fullmatch(
        _RATINGS, ratings := re.sub(r"^(acifs|subsystems|ratings)", "", lower)
    ):
        if stats or re.search("[a-z]", ratings):  # A bare number above the stat line is a title.
            _add_ratings(ratings, stats)
    elif re.search(r"\d ?/ ?[a-z]? ?\d+ ?/ ?[a-z]? ?\d+ ?/", lower):
        colors = ", ".join(map(str, Color))
        raise BadInput(f"'{line}' is not a stat line. Write a colour ({colors}) and six numbers: {EXAMPLE}.")
    elif (stats.keys() - {"order"} and not heading) or _is_step(line, source):
        _add_steps(line, events, source)
    # Anything else is a title: a heading, or a line above the ratings.


def _is_step(line: str, source: Source) -> bool:
    """Above the ratings, a line that starts with a number may be a step or a title such as '2057 archive'."""
    match = _STEP.fullmatch(_LEAD_IN.sub("", line.lower()))
    if not match or int(match[1]) > MOST_TALLY:
        return False
    return bool(re.search(r"[a-z)][ -]+[0-9]|alert|passive|active|shut ?down|decker", match[2]))


def _set(stats: dict[str, Any], name: str, value: str) -> None:
    if name in stats:
        raise BadInput(f"The {name} is given twice. A file holds one host.")
    if name != "color" and not (len(value) < 9 and 1 <= int(value) <= MOST_RATING):
        raise BadInput(f"The {name} rating {value} is out of range. Use 1 to {MOST_RATING}.")
    stats[name] = value


def _add_ratings(text: str, stats: dict[str, Any]) -> None:
    for label, value in _RATING.findall(text):
        free = [
            name for name in stats.get("order", _SUBSYSTEMS) if name.startswith(label) and (label or name not in stats)
        ]
        if not free:
            raise BadInput(f"There are more than five subsystem ratings. Write them as in {EXAMPLE}.")
        _set(stats, free[0], value)


def _add_steps(line: str, events: dict[int, list[str]], source: Source) -> None:
    """Events with no tally of their own belong to the step before them."""
    pieces = re.split(r"[·•;]|,(?= ?[0-9]+[ :]+[a-z](?![^(]*\)))", _LEAD_IN.sub("", line.lower()))
    before = 0
    for piece in filter(None, map(str.strip, pieces)):
        if match := _STEP.fullmatch(piece):
            tally, piece = int(match[1]), match[2]
            if tally > MOST_TALLY:
                raise BadInput(f"The trigger step {tally} is above the limit of {MOST_TALLY}.")
            if re.match("[0-9]", piece):
                raise BadInput(f"'{match[0]}' has two numbers before its event. Give the tally alone.")
            if tally < before:
                raise BadInput(f"'{match[0]}' comes after step {before}. If {tally} is a count, list each program.")
            events[tally], before = events.pop(tally, []), tally
        elif not any(events.values()) and len(events) <= (0 in events):
            raise BadInput(f"'{piece}' is not understood. Start a step with its tally, and a remark with #.")
        if piece:
            alert, programs = read_events(piece, source)
            next(reversed(events.values())).append(piece)
            if (programs or alert != Alert.NONE) and _programs_in(events, source) > MOST_PROGRAMS:
                raise BadInput(f"The sheaf has more than {MOST_PROGRAMS} programs, the limit.")
    if len(events.keys() - {0}) > MOST_STEPS:
        raise BadInput(f"The sheaf has more than {MOST_STEPS} trigger steps, the limit.")


def _programs_in(events: dict[int, list[str]], source: Source) -> int:
    listed = [each for own in events.values() for each in own]
    return max(len(read_events(", ".join(listed), source)[1]), len(listed) - 3 * MOST_STEPS)
