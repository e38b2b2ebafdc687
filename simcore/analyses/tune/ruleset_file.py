"""A fix as an ordinary ruleset file, which lists only its changes."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from simcore.analyses.tune.knobs import Knob, Place
from simcore.engine.declare.fields import Field
from simcore.engine.declare.sweep import Sweep
from simcore.reporting.digits import typed
from simcore.support.errors import BadInput
from simcore.support.files import check_output, key, seen, write_for_user
from simcore.support.seals import text_seal

_SEAL = text_seal("\n# simcore tune DIGEST\n")


def check_free(path: Path, given: Sweep | None) -> None:
    if path.suffix.lower() != ".toml":
        raise BadInput(f"A ruleset is a TOML file. Give {path} a name that ends in .toml.")
    if path.resolve() in seen().files:
        raise BadInput(f"{path} is one of the files that this fix builds on. Choose another name.")
    check_output(path, _SEAL.is_on, "a ruleset that simcore tuned", "choose another name")
    if given is None:
        return
    for setting in given.fixed:
        if setting.startswith("rules.") and setting.split(".")[1] not in given.ruleset.values:
            raise BadInput(f"The fix rests on {setting}, which no ruleset can hold. Leave it out.")


def write(path: Path, base: str | Path, about: str, changes: Iterable[tuple[Knob, Any]], given: Sweep | None) -> None:
    """`base` is a built-in ruleset's name, or a file. The fix rests on the rules that were `given` as settings."""
    check_free(path, given)
    sections: dict[str, list[str]] = {}
    entries = [(knob.place, knob.field, value, f"was {typed(knob.base)}") for knob, value in changes]
    for place, field, value, remark in [*(_set_outright(given) if given else ()), *entries]:
        *table, name = map(_key, place)
        title = ".".join(table) or ("rulings" if field.role == "ruling" else "numbers")
        sections.setdefault(title, []).append(f"{name} = {_spelt(value)}  # {remark}")
    lines = [f"base = {_spelt(_named_from(path, base))}", f"about = {_spelt(about)}"]
    lines += [line for title, own in sections.items() for line in ("", f"[{title}]", *own)]
    write_for_user(path, _SEAL.on("".join(f"{line}\n" for line in lines).encode()))


def _set_outright(sweep: Sweep) -> Iterator[tuple[Place, Field, Any, str]]:
    for setting, typed_as in sweep.fixed.items():
        if setting.startswith("rules."):
            place, table = list[str](), sweep.ruleset.values
            for part in setting.split(".")[1:]:
                place.append(next((name for name in table if key(name) == part), part))
                table = inner if isinstance(inner := table.get(place[-1]), dict) else {}
            value = sweep.values.get(setting)
            yield tuple(place), sweep.fields[setting], value if isinstance(value, int) else str(typed_as), "as given"


def _named_from(path: Path, base: str | Path) -> str:
    if isinstance(base, str):
        return base
    folder = path.resolve().parent
    return Path(os.path.relpath(base, folder) if base.drive == folder.drive else base).as_posix()


def _spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _spelt(name)
