"""Changes a TOML file in place. All else in it stays as its author wrote it, and no remark is ever lost."""

import re
from collections import Counter
from collections.abc import Callable, MutableMapping, Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from simcore.support import toml_text
from simcore.support.errors import BadInput
from simcore.support.files import key, toml_in
from simcore.workbench.folder import Change, Folder


def edited(folder: Folder, name: str, change: Callable[[Any], None]) -> Change:
    """`change` is given the document as it is on disk now."""
    path = folder.path(name)
    toml_in(text := folder.text(name), path)  # A slip is told in the usual words.
    try:
        document = tomlkit.parse(toml_text.mended(text, path.parent, with_remarks=True) + "\n")
        change(document)
    except TOMLKitError as error:
        raise BadInput(f"{name} cannot be changed from here: {error}. Edit it as text.") from None
    new = tomlkit.dumps(document).replace("\n\n\n[", "\n\n[")
    lost = Counter(toml_text.remarks_in(text)) - Counter(toml_text.remarks_in(new))
    kept = list(lost.elements())
    return folder.write_text(name, "\n".join([new.rstrip(), *([""] if kept else []), *kept]))


def spelt(table: MutableMapping[str, Any], name: str) -> str:
    """As the file has it, since Ties and ties are one key."""
    return next((each for each in table if key(each) == key(name)), name)


def put(table: MutableMapping[str, Any], place: Sequence[str], value: Any) -> None:
    """None takes it out, with any table that is then empty."""
    name = spelt(table, place[0])
    if not place[1:]:
        table.pop(name, None) if value is None else table.update({name: _as_item(value)})
    elif name in table or value is not None:
        if not isinstance(table.get(name), MutableMapping):
            table[name] = tomlkit.table() if isinstance(table, tomlkit.TOMLDocument) else tomlkit.inline_table()
        put(table[name], place[1:], value)
        if not table[name]:
            del table[name]


def _as_item(value: Any) -> Any:
    if isinstance(value, dict):
        (row := tomlkit.inline_table()).update({name: _as_item(each) for name, each in value.items()})
        return row
    if not isinstance(value, str):
        return value
    text = re.sub("[\x85\u2028\u2029]", "\n", value)  # These too end a line of a file.
    return tomlkit.string(text, multiline=True) if "\n" in text else text


def table_of(entries: dict[str, Any]) -> Any:
    table = tomlkit.table()
    table.trivia.indent = "\n"
    for name, value in entries.items():
        put(table, [name], value)
    return table


def list_in(document: Any, name: str) -> Any:
    """Its [[name]] tables."""
    name = spelt(document, name)
    if not isinstance(document.get(name), list):
        only, document[name] = document.pop(name, None), tomlkit.aot()
        document[name].extend([only] if only else [])
    return document[name]
