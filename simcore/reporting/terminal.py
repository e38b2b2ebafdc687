"""Blocks as text for a terminal."""

import math
import sys
from collections.abc import Iterable
from dataclasses import replace
from io import StringIO

from rich import box, table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from simcore.reporting.blocks import Block, Chart, Command, Lead, Playable, Table, Verdict
from simcore.support.notes import idle_in

SCREEN_WIDTH, PIPED_WIDTH = 80, 120
VERDICT_STYLES = {True: "bold blue", False: "bold red", None: "bold"}
LONGEST_WORD = 40
"""A longer one in a table, such as a list of IC, runs on to the next line."""


def show(blocks: Iterable[Block], is_brief: bool = False) -> None:
    if sys.stdout.isatty():
        _print(Console(), blocks)
    else:
        print(as_screen(blocks) if is_brief else as_text(blocks))


def as_screen(blocks: Iterable[Block]) -> str:
    """Away from a terminal a paragraph stays one line, which a search can find and any window can wrap."""
    return as_text(blocks, SCREEN_WIDTH, wraps=sys.stdout.isatty())


def as_text(blocks: Iterable[Block], width: int = PIPED_WIDTH, wraps: bool = True) -> str:
    text = StringIO()
    _print(Console(file=text, width=width, force_jupyter=False, force_terminal=False, soft_wrap=not wraps), blocks)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def lines_on_screen(blocks: Iterable[Block]) -> int:
    """A table that is too wide for the screen takes two lines or more for a row."""
    lines = as_text(blocks, SCREEN_WIDTH).splitlines()
    return sum(math.ceil(cell_len(line) / SCREEN_WIDTH) or 1 for line in lines)


def is_too_wide(block: Table) -> bool:
    return any(cell_len(line) > SCREEN_WIDTH for line in as_text([block], SCREEN_WIDTH).splitlines())


def _print(console: Console, blocks: Iterable[Block]) -> None:
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Chart | Playable):
            continue
        if (
            previous
            and not isinstance(block, Command)
            and (isinstance(block, Table) or type(block) is not type(previous))
        ):
            console.print()
        if isinstance(block, Table):
            for at, part in enumerate(_side_by_side(block, console.width)):
                console.print(end="\n" if at else "")
                _print_table(console, part)
        elif isinstance(block, Command):
            console.print(Text(f"  {block.text}", "dim"), soft_wrap=True)
        elif isinstance(block, Verdict):
            console.print(Text.assemble((f"{block.word}:", VERDICT_STYLES[block.holds]), " ", block.in_full))
        else:
            console.print(
                Text(block.text, "bold yellow" if idle_in([block]) else "bold" if isinstance(block, Lead) else "")
            )
        previous = block


def _side_by_side(block: Table, width: int) -> list[Table]:
    """A grid of numbers that is too wide for the screen, cut into several that each repeat its labels."""
    labels = min(block.numeric, default=0)
    if not labels or len(block.numeric) < len(block.header) - labels:
        return [block]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*block.lines, strict=True)]
    if sum(widths[:labels]) > width // 2:  # Repeating such long labels would gain nothing.
        return [block]
    parts: list[list[int]] = []
    for column in block.numeric:
        if not parts or sum(widths[each] for each in (*parts[-1], column)) - 2 > width:
            parts.append([*range(labels)])
        parts[-1].append(column)
    return [replace(block.with_columns(part), title="" if at else block.title) for at, part in enumerate(parts)]


def _print_table(console: Console, block: Table) -> None:
    if block.title:
        console.print(Text(block.title, "bold"))
    drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    least = 0
    for position, column in enumerate(zip(*block.lines, strict=True)):
        # Words may wrap, but a number or a name is never cut short to fit the screen.
        whole = position == 0 or position in block.numeric
        width = max(cell_len(part) for text in column for part in ([text] if whole else text.split() or [""]))
        width = width if whole else min(width, LONGEST_WORD)
        least += width + 2
        drawn.add_column(
            Text(column[0]),
            justify="right" if position in block.numeric else "left",
            min_width=width,
            no_wrap=whole,
            overflow="fold",
        )
    for row in block.lines[1:]:
        drawn.add_row(*map(Text, row))
    # Where even that is too wide, squeezing it would only add lines.
    screen, console.width = console.width, console.width if least <= console.width else max(least + 2, PIPED_WIDTH)
    console.print(drawn, soft_wrap=False)
    console.width = screen
