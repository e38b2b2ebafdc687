"""The provenance of a document's sections, without the repeats."""

import json
from typing import Any

from simcore.reporting.blocks import Document, Section


def pooled(document: Document) -> dict[str, Any]:
    """Each section's provenance by anchor, in which `resolved` holds positions in a shared list of `values`.

    Sections mostly differ in a setting or two, so values are pooled by group: 'rules', 'decker', 'host' and so on.
    """
    pool: dict[str, int] = {}

    def positions(values: dict[str, Any]) -> list[int]:
        groups: dict[str, dict[str, Any]] = {}
        for name, value in values.items():
            groups.setdefault(name.partition(".")[0] if "." in name else "", {})[name] = value
        return [pool.setdefault(json.dumps(group), len(pool)) for group in groups.values()]

    def shortened(provenance: dict[str, Any]) -> dict[str, Any]:
        return provenance | {"resolved": {name: positions(own) for name, own in provenance.get("resolved", {}).items()}}

    sections = {
        anchor: [shortened(each.provenance) for each in part.data]
        for anchor, _, part in document.outline()
        if isinstance(part, Section) and part.data
    }
    return {"sections": sections, "values": [json.loads(group) for group in pool]}
