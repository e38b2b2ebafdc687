"""Learning about someone or something that may not want to be known."""

from enum import auto
from typing import Annotated

from simcore.dice import MOST_POOL, Dice
from simcore.engine import Choice, Impossible, Outcome, Unused, because, metric, ruling, scenario, setting, stat
from simcore.modern.actions.legwork import Inquiry, shortened
from simcore.modern.rolls.tests import hits_with_edge
from simcore.modern.rulings.legwork import MOST_MINUTES, InquiryRules
from simcore.support.files import key


class Subject(Choice):
    PERSON = auto()
    OBJECT = auto()


class Trait(Choice):
    SINLESS = auto()
    ELVEN_COUNTRY = auto()
    FAIRLIGHT = auto()
    DRAGONS = auto()
    AAA_PROTECTED = auto()
    FOREIGN = auto()
    ERASED = auto()
    MAGICAL = auto()
    FOURTH_WORLD = auto()
    NOT_FAMOUS = auto()
    PRIVATE_COLLECTOR = auto()


_EITHER = Trait.DRAGONS, Trait.AAA_PROTECTED, Trait.FOREIGN, Trait.ERASED
TRAITS = {
    Subject.PERSON: (Trait.SINLESS, Trait.ELVEN_COUNTRY, Trait.FAIRLIGHT, *_EITHER),
    Subject.OBJECT: (*_EITHER, Trait.MAGICAL, Trait.FOURTH_WORLD, Trait.NOT_FAMOUS, Trait.PRIVATE_COLLECTOR),
}


class DossierRules(InquiryRules):
    dossier_can_fail: bool = ruling(
        "whether a miss finds nothing, or only takes longer as a question does", assumed=True
    )
    dossier_minutes: int = stat("minutes that a dossier takes", 1, MOST_MINUTES, better="lower")
    dossier_step: int = stat("minutes saved by each net hit", 1, MOST_MINUTES, better="higher")
    plain_resonance: int = stat("the most Resonance or Depth that conceals nothing", 0, 30, better="higher")
    concealments: Annotated[tuple[int, ...], Trait] = stat("difficulty that the trait adds", 0, 30, better="lower")


class Dossier(Inquiry):
    subject: Subject = setting("a person resists with a roll, and an object does not", Subject.PERSON)
    target_pool: int = setting("the person's Logic + Willpower", 8, 0, MOST_POOL, better="lower")
    traits: Annotated[tuple[Trait, ...], len(Trait)] = setting("what conceals the subject", "none")
    target_resonance: int = setting("a technomancer's Resonance", 0, 0, 30, better="lower")
    target_depth: int = setting("an AI's Depth", 0, 0, 30, better="lower")
    concealment: int = setting("difficulty on top of that from traits, Resonance and Depth", 0, 0, 50, better="lower")
    rules: DossierRules

    @property
    def minutes(self) -> int:
        return self.sped_up(self.rules.dossier_minutes)

    @property
    def free_hits(self) -> int:
        hits = self.concealment + sum(self.rules.concealments[trait] for trait in self.traits)
        if self.subject == Subject.PERSON:
            hits += max(max(self.target_resonance, self.target_depth) - self.rules.plain_resonance, 0)
        return hits

    def check(self) -> None:
        super().check()
        for trait in self.traits:
            if trait not in TRAITS[self.subject]:
                listed = ", ".join(map(str, TRAITS[self.subject]))
                raise Impossible(f"The rules give subject={self.subject} no trait {trait}. Choose from: {listed}.")
            if self.traits.count(trait) > 1:
                raise Impossible(f"traits names {trait} twice, and each counts once.")
        if self.target_resonance and self.target_depth:
            raise Impossible("Nobody is both a technomancer and an AI. Give target_resonance or target_depth.")

    def unused(self) -> Unused:
        yield from super().unused()
        absent = [f"rules.concealments.{key(trait)}" for trait in Trait if trait not in self.traits]
        yield from because("it is not among the subject's traits", *absent)
        if self.rules.dossier_can_fail:
            yield "rules.question_delay", "a miss finds nothing (see rules.dossier_can_fail)"
        if self.subject == Subject.OBJECT:
            yield from because("the subject is an object", "target_pool", "target_resonance", "target_depth")
        if self.subject == Subject.OBJECT or not (self.target_resonance or self.target_depth):
            yield "rules.plain_resonance", "the subject has no Resonance or Depth"


class DossierResult(Outcome):
    success: bool = metric("the search finds its subject", better="higher")
    minutes: int = metric("minutes", better="lower")
    difficulty: int = metric("difficulty", better="lower")
    edge_spent: bool = metric("a point of Edge is spent", better="lower")


@scenario(rules="modern")
def dossier(p: Dossier, dice: Dice, out: DossierResult) -> None:
    """Learn about a person or an object, against everything that conceals it.

    From Matrix Search.
    """
    out.difficulty = p.free_hits
    if p.subject == Subject.PERSON:
        out.difficulty += dice.hits(p.target_pool, label="The subject's Logic + Willpower")
    dice.say(f"  Difficulty {out.difficulty}, of which concealment gives {p.free_hits}")
    hits, out.edge_spent = hits_with_edge(
        dice, p.pool, p.limit, out.difficulty, p.edge, p.edge_use, label="Matrix Search"
    )
    out.success = hits >= out.difficulty or not p.rules.dossier_can_fail
    out.minutes = shortened(p.rules, p.minutes, p.rules.dossier_step, max(hits - out.difficulty, 0))
    if not p.rules.dossier_can_fail:
        out.minutes += max(out.difficulty - hits, 0) * p.rules.question_delay
