"""What rules read and write: plain objects in Python, and records of 64-bit integers inside kernels.

A field is an int, a bool, a Choice, another record, or `Annotated[tuple[T, ...], size]` (`list[T]` in a State).
The size is a capacity, a range to fill exactly, or a Choice with an item for each of its words.
Text fields stay in Python, for narration.
"""

import inspect
import struct
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, get_args, get_origin

import numpy as np

from simcore.engine.declare.fields import Choice, Field
from simcore.engine.declare.variant import Variant
from simcore.support.notes import Notes

Unused = Iterator[tuple[str, str]]
_INT = struct.Struct("q")
_COUNT = "__count"


class Misdeclared(TypeError):
    """A slip in a record's class, in words for its author."""


class Record:
    fields: ClassVar[dict[str, Field]] = {}
    kept_apart: ClassVar[dict[str, Field]] = {}
    """It holds these too, after its `fields`."""
    kernel_view: ClassVar["type[Record]"]

    def __init_subclass__(cls, *, runs_as: "type[Record] | None" = None) -> None:
        """With `runs_as`, a kernel sees only that base's fields, so scenarios that share it are compiled once."""
        cls.kernel_view = runs_as or cls
        inherited = {name: field for base in cls.__bases__ for name, field in getattr(base, "fields", {}).items()}
        own = {
            name: replace(cls._declared(name), type=kind)
            for name, kind in inspect.get_annotations(cls, eval_str=True).items()
            if name not in ("uncleared", "only_as_text") and not str(kind).startswith("typing.ClassVar")
        }
        cls.fields = inherited | own

    @classmethod
    def _declared(cls, name: str) -> Field:
        value = vars(cls).get(name, Field("stat", ""))
        return value if isinstance(value, Field) else cls._with_plain_default(name, value)

    @classmethod
    def _with_plain_default(cls, name: str, value: Any) -> Field:
        raise Misdeclared(f'Say what {name} is, and give its range: {name} = setting("what it is", {value!r}, 0, 100).')

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.fields)})"


class Settings(Record):
    """A scenario's settings, its rulings, or a row of a table. Rules never change them.

    A property is worked out once for each cell, in plain Python, and reaches the kernel as one more field.
    """

    only_as_text: ClassVar[bool] = False
    """Its parts must agree, so only a field's reader may fill them in."""
    ruleset_variant: ClassVar[Variant] = Variant()
    variant_numbers: ClassVar[dict[str, "type[Settings]"]] = {}
    """The designer's own, which follow the record in a kernel's row."""

    @classmethod
    def superseded(cls, values: Mapping[str, Any]) -> Iterable[str]:
        """The fields that, with these values, follow their defaults and not a preset. One given outright stays."""
        return ()

    def changed(self, **values: Any) -> Self:
        """A copy with some fields replaced."""
        other = object.__new__(type(self))
        other.__dict__ = {name: getattr(self, name) for name in self.fields} | values
        return other

    def check(self) -> None:
        """Raise Impossible if the rules forbid these settings together."""

    def other_side(self) -> tuple[str, ...]:
        """The settings of the protagonist's opponent, whose `better` and `chosen` speak for the other side."""
        return ()

    def notes(self) -> Notes:
        """Anything that a reader of the result must be told about these settings."""
        return iter(())

    def unused(self) -> Unused:
        """Each setting or ruling that cannot affect the result as things stand, and why."""
        return iter(())

    def set_by_presets(self) -> Iterable[str]:
        """Settings that a preset or a file gives, and that are pointed out if they are unused, as given ones are."""
        return ()


class Staged(Settings):
    """A trial that goes through stages, each with settings of its own. A kernel gets them one after another."""

    def stage_count(self) -> int:
        return 1

    def stage(self, place: int) -> Self:
        """From 0. A rule calls `engine.stage` for it."""
        return self

    def stages(self) -> list[Self]:
        return [self.stage(place) for place in range(self.stage_count())]

    @property
    def row_address(self) -> int:
        """Where a kernel finds the stages. It fills this in as it loads the first."""
        return 0

    @property
    def stage_bytes(self) -> int:
        return sum(dtype(kind).itemsize for kind in row_layout(type(self)).values())


def because(reason: str, *names: str) -> Unused:
    """Several settings that are unused for one reason."""
    return ((name, reason) for name in names)


class State(Record):
    """What changes during a trial. `State()` starts with every number at 0.

    In a kernel it lives on the stack: pass it to other rules, but do not return it or store it in another State.
    Settings may be stored in one.
    """

    uncleared: ClassVar[str] = ""
    """The dotted name from which on it is too large to clear for each trial. Rules write that before reading it."""

    @classmethod
    def _with_plain_default(cls, name: str, value: Any) -> Field:
        if value != 0:
            raise Misdeclared(f"{name} cannot start at {value!r}: each trial starts it at 0. Count up from there.")
        return Field("stat", "")

    def __init__(self) -> None:
        state: type = type(self)
        numbers, records = _blank(state)
        vars(self).update(numbers, **{name: _zero(kind) for name, kind in records.items()})


class Detail(NamedTuple):
    """A metric that is counted only if it is asked for, so that a scenario can have many at no cost."""

    field: Field
    series: str
    """That of its outcome's `ledger` which holds it, and its place there."""
    place: int
    per: int = 1
    """What that is divided by."""
    only_if: tuple[str, int] | None = None
    """It counts in the trials in which this metric is at least so much."""


class Outcome(State):
    """A scenario's metrics. The first is its headline."""

    key_metrics: ClassVar[str] = ""
    """Those that an answer on one screen has room for, joined with commas. By default, all."""
    steady: ClassVar[str] = ""
    """Those that `tune` holds where they are, unless it is told otherwise."""
    drawback: ClassVar[tuple[str, str] | None] = None
    """A metric that spoils a success, and a phrase for it. Where it is likely, an answer's first sentence says so."""
    first_metrics: ClassVar[tuple[str, ...]] = ()
    """Those to put ahead of the ones that it inherits."""
    details: ClassVar[dict[str, Detail]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.fields = {name: cls.fields[name] for name in cls.first_metrics} | cls.fields
        if "ledger" in cls.fields and is_a(cls.fields["ledger"].type, State):
            cls.kept_apart = {"ledger": cls.fields.pop("ledger")}

    @classmethod
    def every_metric(cls) -> dict[str, Field]:
        return {name: each.field for name, each in cls.details.items()} | cls.fields

    @classmethod
    def detail_words(cls) -> dict[str, int]:
        """Where each detail lies among the words of its ledger."""
        ledger = cls.kept_apart["ledger"].type if cls.details else Record
        return {name: offset(ledger, each.series) // 8 + each.place for name, each in cls.details.items()}


def is_a(kind: Any, base: type) -> bool:
    return inspect.isclass(kind) and issubclass(kind, base)


def is_series(kind: Any) -> bool:
    return get_origin(kind) is Annotated


@cache
def series(kind: Any) -> tuple[Any, int, type[Choice] | None]:
    """A series' item type, its capacity, and the Choice that indexes it, if one does."""
    container, size = get_args(kind)
    index = size if is_a(size, Choice) else None
    return get_args(container)[0], size if isinstance(size, int) else len(size), index


@cache
def _blank(state: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The zeros that every new State can share, and the types of the fields that each needs its own of."""
    kinds = {name: each.type for name, each in (state.fields | state.kept_apart).items()}
    own = {name: kind for name, kind in kinds.items() if is_series(kind) or is_a(kind, Record)}
    return {name: _zero(kind) for name, kind in kinds.items() if name not in own}, own


def _zero(kind: Any) -> Any:
    if is_series(kind):
        item, capacity, _ = series(kind)
        return [_zero(item) for _ in range(capacity)]
    return kind(0) if is_a(kind, Choice) else kind()


@cache
def layout(record: type[Record]) -> dict[str, Any]:
    """The type of everything that reaches a kernel, in order."""
    record = record.kernel_view
    properties = inspect.getmembers(record, lambda member: isinstance(member, property))
    kinds = {name: field.type for name, field in (record.fields | record.kept_apart).items()}
    kinds |= {name: inspect.get_annotations(member.fget, eval_str=True)["return"] for name, member in properties}
    if issubclass(record, Settings):
        optional = [name for name, field in record.fields.items() if field.optional and is_a(field.type, Settings)]
        lists = [name for name, kind in kinds.items() if is_series(kind) and isinstance(get_args(kind)[1], int)]
        kinds |= dict.fromkeys(map(count_name, optional + lists), int)
    # Its first base's part comes first, so that a kernel that was compiled for that can read it.
    base: type = record.__bases__[0]
    order = [*layout(base), *kinds] if is_a(base, Settings) else [*kinds]
    return {name: kinds[name] for name in order if kinds.get(name, str) is not str}


def row_layout(record: type[Settings]) -> dict[str, Any]:
    plain: type = record
    return layout(plain) | record.variant_numbers


def count_name(name: str) -> str:
    """The field that tells a user's rule how much of a list is filled, or whether a preset is there at all."""
    return name + _COUNT


def laid_out(settings: Settings, name: str) -> Any:
    """The value of anything in the layout."""
    if not name.endswith(_COUNT):
        return getattr(settings, name)
    value = getattr(settings, name.removesuffix(_COUNT))
    return len(value) if isinstance(value, tuple | list) else int(value is not None)


@cache
def dtype(kind: Any) -> np.dtype[Any]:
    if is_series(kind):
        item, capacity, _ = series(kind)
        return np.dtype((dtype(item), (capacity,)))
    if is_a(kind, Record):
        return np.dtype([(name, dtype(inner)) for name, inner in layout(kind).items()], align=True)
    return np.dtype(np.int64)


def offset(record: type, path: str) -> int:
    """Where a field lies in a kernel's record, by its dotted name."""
    name, _, rest = path.partition(".")
    fields: Any = dtype(record).fields
    start: int = fields[name][1]
    return start + (offset(layout(record)[name], rest) if rest else 0)


def packed(settings: Settings, kind: type | None = None) -> bytes:
    """Settings as a kernel reads them, where it expects their own class or the base `kind`."""
    record: type = kind or type(settings)
    stages, parts = settings.stages() if isinstance(settings, Staged) else [settings], row_layout(record).items()
    return b"".join([packed_value(laid_out(each, name), own) for each in stages for name, own in parts])


def packed_value(value: Any, kind: Any) -> bytes:
    if isinstance(value, int):
        return _INT.pack(value)
    if isinstance(value, Settings):
        # The cells of a sweep share their hosts and rulings, so each is packed once.
        memo: dict[str, bytes] = vars(value)
        if value.kernel_view is not kind.kernel_view:
            return packed(value, kind)
        return memo.get("_packed") or memo.setdefault("_packed", packed(value))
    if value and isinstance(value[0], int):
        items = struct.pack(f"{len(value)}q", *value)
    else:
        items = b"".join([packed_value(item, series(kind)[0]) for item in value or ()])
    return items.ljust(dtype(kind).itemsize, b"\0")
