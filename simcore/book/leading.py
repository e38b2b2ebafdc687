"""Checks what the sections of a report ask to put on its first screen, and say of whose rule they concern."""

from collections.abc import Mapping, Sequence

from simcore.book import claims, verdicts, whose
from simcore.book.sections import Planned
from simcore.support.errors import BadInput, blaming
from simcore.support.progress import notice

REPLAYABLE = ("odds", "compare")


def check(plans: Sequence[Planned]) -> None:
    """Before anything is run, and after the names that sections quote have been checked."""
    named = {plan.section.name: plan for plan in plans if plan.section.name}
    taken: dict[str, Planned] = {}
    for plan in plans:
        section, known = plan.section, named | {"": plan}
        with blaming(plan.where):
            for key in filter(None, [section.opening and "opening = true", section.rank and f"rank = {section.rank}"]):
                if (first := taken.setdefault(str(key), plan)) is not plan:
                    raise BadInput(f"Only one section can have {key}, and so has {first.where}.")
            quoted = [sweep for each in verdicts.quoted_in(section) for sweep in known[each.section].sweeps]
            whose.check(section, plan.sweeps or quoted, plan.checked.change)
            _check_claims(plan, known)
        if section.headline and not section.whose:
            missing = 'whose = "source" and its place' + ("" if section.claim else ", and a claim")
            notice(f"{plan.where}: this headline is not fully checked. Give it {missing}.")


def _check_claims(plan: Planned, known: Mapping[str, Planned]) -> None:
    for claim in filter(plan.section.is_rejudged, plan.section.claim):
        for figure in (each for test in claim.tests() for each in claims.read_test(test).figures):
            if (analysis := known[figure.section].section.analysis) in REPLAYABLE:
                continue
            if not (plan.section.whose or claim.every_reading):
                plan.spared.append(claim)
                break
            raise BadInput(
                f"A claim that is judged under every reading cannot test {{{figure.text}}}, since {analysis} would "
                "have to be run again for each. Test a figure from an odds or compare section."
            )
