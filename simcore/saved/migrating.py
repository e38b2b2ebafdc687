"""Hosts and sheaves that an earlier release stored as they were typed, written afresh from what is understood of them.

They have been run, so a line that is in doubt today is skipped. Nothing says under which rules a stored text
was read, so each reader and ruleset is tried.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from simcore.both_eras.eras import TextReader, eras
from simcore.both_eras.readers.accounts import HostReading, kept
from simcore.engine.declare.ruleset import Lookup, built_in_names
from simcore.engine.declare.sweep import spread
from simcore.house_rules.loading import file_of
from simcore.house_rules.rulesets import load_ruleset, refuse_untrusted
from simcore.saved.packing import texts_in
from simcore.support.errors import BadInput
from simcore.support.files import Seen, toml_in


def understood(arguments: dict[str, Any], files: dict[Path, str], folder: Path) -> Seen:
    seen, data = Seen(dict(files)), [arguments]
    for path, text in files.items():
        try:
            data += [] if file_of(path.name) else [toml_in(text, path)]
        except BadInput:
            seen.files[path] = _host(f"{text}\n", files, one_line=False) or text
    for setting, text in dict.fromkeys(texts_in(data)):
        if wanted := re.fullmatch(r"host[0-9]*|(?:.*\.)?(sheaf)", setting):
            for typed in (
                str(each).strip() for each in _values(text, folder) if not os.path.isfile(folder / str(each))
            ):
                written = _sheaf(typed, files) if wanted[1] else _host(typed, files, one_line=True)
                seen.values[typed] = kept(typed, written or typed)
    return seen


def _values(text: str, folder: Path) -> list[Any]:
    with suppress(BadInput):
        return spread("", text, folder) or [text]
    return []


def _host(text: str, files: Collection[Path], one_line: bool) -> str:
    may_be_chain = "+" in text and "\n" not in text
    for era in eras():
        if era.hosts and (values := _fullest(era.hosts.read, text, files, era.name, may_be_chain)):
            return era.hosts.written(values, one_line=one_line)
    return ""


def _sheaf(text: str, files: Collection[Path]) -> str:
    for era in eras():
        if era.hosts and era.hosts.read_sheaf and (values := _fullest(era.hosts.read_sheaf, text, files, era.name)):
            return values["written"]
    return ""


def _fullest(read: TextReader, text: str, files: Collection[Path], era: str, may_be_chain: bool = False) -> Any:
    def readings() -> Iterator[HostReading]:
        for name in (*map(str, files), *built_in_names()):
            with suppress(BadInput):
                refuse_untrusted(name, Path())
                if (
                    (ruleset := load_ruleset(name)).era == era
                    and (own := read(text, Lookup(ruleset)))
                    and not own.fault
                ):
                    yield own

    def doubts(reading: HostReading) -> int:
        return sum(line.status == "in doubt" for line in reading.lines)

    best = min(readings(), key=lambda each: (doubts(each), len(each.values.get("skipped", ""))), default=None)
    # Python is not run here, so IC that it declares would be lost with the doubts. So would a linked host.
    is_risky = any(file_of(each.name) for each in files) or may_be_chain
    return {} if not best or (doubts(best) and is_risky) else best.values
