"""The verdict on an experiment's claim or target band, with its evidence."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simcore.analyses.experiment import Band, Claim, Section
from simcore.book import claims, figures, reading_text
from simcore.book.figures import Quotables
from simcore.book.rejudging import Rejudge, Rejudged
from simcore.language.tree import Figure
from simcore.reporting.blocks import Note, Verdict

UNSURE = "Cannot tell"


def quoted_in(section: Section) -> list[Figure]:
    judged: list[Claim | Band] = [*section.claim, *section.band]
    texts = [section.finding, *(claim.evidence for claim in section.claim)]
    tested = [figure for each in judged for test in each.tests() for figure in claims.read_test(test).figures]
    return [*(figure for text in texts for figure in figures.figures_in(text)), *tested]


class OnClaim(NamedTuple):
    claim: Claim
    verdict: Verdict
    notes: list[Note]
    """They show its tests, so that a reader can disagree with the standard."""
    rejudged: Rejudged | None

    @property
    def is_shaky(self) -> bool:
        """A question may well be answered with no."""
        holds = self.verdict.holds
        return holds is None or self.verdict.is_firm is False or not (holds or self.claim.is_question)


def on_claim(claim: Claim, quotables: Quotables, rejudge: Rejudge | None = None) -> OnClaim:
    """Each test is one part of the claim. With `rejudge`, it is judged under every other reading too."""
    tests = [claims.Cases(claims.read_test(each), quotables) for each in claim.tests()]
    judged = [each.judged() for each in tests]
    holds, is_partly = claims.together(judged), any(each.holds for each in judged)
    yes, no, partly = ("Yes", "No", "In part") if claim.is_question else ("Confirmed", "Refuted", "Partly true")
    word = {True: yes, False: partly if is_partly else no, None: UNSURE}[holds]
    working = " ".join(
        f"{claims.worked(own.test, quotables)}: {each}." for own, each in zip(tests, judged, strict=True)
    )
    verdict = Verdict(holds, word, f"{claim.text} {figures.filled(claim.evidence, quotables)}".strip())
    notes = [Note(f"Tested: {working}", "tests")]
    if not rejudge:
        return OnClaim(claim, verdict, notes, None)
    if holds is None:
        return OnClaim(claim, replace(verdict, readings=reading_text.NOT_TRIED), notes, None)
    found = rejudge.claim(tests, quotables, holds)
    verdict = replace(verdict, readings=reading_text.outcome(found), is_firm=found.is_firm)
    return OnClaim(claim, verdict, [*notes, Note(reading_text.working(found, tests), "tests")], found)


def on_band(band: Band, quotables: Quotables) -> tuple[Verdict, bool]:
    """Also whether it fails a check, as it does if it is missed or if the trials set no bound to hold against it.

    A band over cases that the rules all forbid is missed: nothing meets it.
    """
    (test,) = map(claims.read_test, band.tests())
    origin = f"the band with {band.written()}"  # A message must not quote the test, which the user never wrote.
    test = replace(test, text=band.written(), figures=[each._replace(origin=origin) for each in test.figures])
    judged = claims.Cases(test, quotables).judged()
    holds = judged.holds if judged.cases else False
    text = f"{band.wording()}. It is {figures.in_words(test.figures[0], quotables)}"
    if judged.cases > 1 and not holds:
        text += f", inside the band in {judged.true} of {judged.cases} cases and outside it in {judged.false}"
    advice, unbounded = "", False
    if holds is None:
        unbounded = band.high is not None and bool(
            np.isinf(figures.select(test.figures[0], quotables).sure().high).any()
        )
        advice = (" The trials set no upper bound to it." if unbounded else "") + " More trials may settle it."
    word = {True: "Met", False: "Missed", None: UNSURE}[holds]
    return Verdict(holds, word, f"{text}.{advice}"), holds is False or unbounded
