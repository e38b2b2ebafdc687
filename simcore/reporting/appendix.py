"""Moves reference tables to the back, for the formats that cannot fold them away."""

from dataclasses import replace

from simcore.reporting.blocks import Block, Chapter, Document, Note, Table


def with_appendix(document: Document) -> Document:
    """Many sections depend on the same rulings, so each table is printed once."""
    tables: list[Table] = []

    def moved(block: Block) -> Block:
        if not (isinstance(block, Table) and block.aside):
            return block
        if block not in tables:
            tables.append(block)
        return Note(f"{block.title}: see table A{tables.index(block) + 1} in the appendix.")

    document = document.with_blocks(moved)
    numbered: list[Block] = [replace(each, title=f"A{n}. {each.title}") for n, each in enumerate(tables, 1)]
    return replace(document, chapters=[*document.chapters, Chapter("Appendix", numbered, [])]) if tables else document
