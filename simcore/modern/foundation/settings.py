"""The settings of any scenario with encounters in it, and the foes that its depth gives."""

from typing import Annotated

from simcore.engine import NONE, Impossible, Unused, because, stat
from simcore.modern.characters import derived
from simcore.modern.foes import Foe
from simcore.modern.foundation.depths import depth_setting
from simcore.modern.rulings.encounters import WILD_IC, Breed, DeepBlackIc, EncounterRules, FoeKind, Technocritter
from simcore.modern.run.foe_tables import FoeRow, effect_of, foe_of, unused_by
from simcore.modern.run.settings import RunSettings
from simcore.modern.tactics.settings import ON_HOSTS
from simcore.modern.vocabulary import Biofeedback, Sim, titled
from simcore.support.files import key
from simcore.support.notes import Notes, assumption


class Species(FoeRow):
    rating: int = stat("its rating above the depth", -5, 10, default=0, better="lower")
    dice: int = stat("its attack dice above those that the depth gives", -20, 20, default=0, better="lower")
    attack: int = stat("its Attack above its rating", -10, 10, default=0, better="lower")
    willpower: int = stat("its Willpower above its rating", -10, 10, default=0, better="lower")
    intuition: int = stat("its Intuition above its rating", -10, 10, default=0, better="lower")
    damage: int = stat("damage that its programs add", 0, 10, default=0, better="lower")


class WildRules(EncounterRules):
    foes: Annotated[tuple[Species, ...], FoeKind] = stat("what lives in the Wild Foundation")


class WildSettings(RunSettings):
    depth: int = depth_setting()
    rules: WildRules

    @property
    def sim(self) -> Sim:
        return Sim.HOT

    @property
    def all_biofeedback(self) -> bool:
        return self.depth > self.rules.biofeedback_depth

    @property
    def hide_pool(self) -> int:
        return derived.action_pool(self, "intuition", "electronic_warfare", self.sim) if self.tactics.hides else 0

    @property
    def shares(self) -> Annotated[tuple[int, ...], FoeKind]:
        return tuple(row[self.depth - 1] for row in self.rules.encounters)

    @property
    def all_shares(self) -> int:
        return sum(self.shares)

    @property
    def only_foe(self) -> int:
        """Or NONE, where the table holds several."""
        return self.shares.index(self.all_shares) if self.all_shares in self.shares else NONE

    @property
    def foes(self) -> Annotated[tuple[Foe, ...], FoeKind]:
        return tuple(_foe(self, kind) for kind in FoeKind)

    def rows_met(self) -> list[Species]:
        return [self.rules.foes[kind] for kind in FoeKind if self.shares[kind]]

    def notes(self) -> Notes:
        yield from super().notes()
        yield assumption(
            "Assumed: a foe goes for one hacker, who may Hide once. Nothing here adds to the Overwatch Score."
        )
        if self.shares[FoeKind.TECHNOCRITTER]:
            yield assumption("Assumed: a technocritter's Matrix attributes equal its Depth.")
        if self.shares[FoeKind.BLACK_IC] and self.depth > (deepest := self.rules.deepest_black_ic):
            yield assumption(f"Assumed: Black IC is met past depth {deepest}, the last at which the source names it.")

    def check(self) -> None:
        super().check()
        if self.all_shares == 0:
            raise Impossible(f"[encounters] has nothing at depth {self.depth}. Give some foe a share there.")
        if self.shares[FoeKind.TECHNOCRITTER] and _breed(self) is None:
            depths = ", ".join(str(each.depth) for each in self.rules.technocritters)
            raise Impossible(
                f"A technocritter lives only at its own Depth, and [technocritters] has none at {self.depth}. "
                f"Use: {depths}."
            )
        if tame := [kind for kind in FoeKind if not effect_of(self.rules.foes[kind]).in_the_wild]:
            raise Impossible(f"The effect of [foes.{tame[0]}] belongs to a host's IC, and no wild foe has it.")

    def unused(self) -> Unused:
        yield from super().unused()
        host_programs = "rules.programs.exploit", "rules.programs.search", "rules.programs.sneak"
        yield from because("it is for runs on hosts", *ON_HOSTS, *host_programs, "rules.most_marks")
        yield "rules.deepest_black_ic", "it only decides where Black IC is noted as an assumption"
        met = [kind for kind in FoeKind if self.shares[kind]]
        breed = _breed(self) if FoeKind.TECHNOCRITTER in met else None
        absent = [f"rules.foes.{key(kind)}" for kind in FoeKind if kind not in met]
        # Any breed's depth could make it the one that is met.
        columns = [name for name in Technocritter.fields if name != "depth" or breed is None]
        absent += [f"rules.technocritters.{each}.{name}" for each in Breed if each != breed for name in columns]
        rows = self.rows_met()
        harmless = not all(foe.harms and foe.pool and foe.attack for foe in (_foe(self, kind) for kind in met))
        needs = {
            "rules.wild_ic_attack": any(kind in WILD_IC for kind in met),
            "rules.depth_dice": met != [FoeKind.TECHNOCRITTER],
            "rules.ghost_provoked": FoeKind.CRYING_GHOST in met,
            "rules.deep_black_ic": self.all_biofeedback and any(row.biofeedback != Biofeedback.NONE for row in rows),
            "rules.harmless_foes_leave": harmless and self.tactics.ignores_harmless,
            "tactics.ignores_harmless": harmless and self.rules.harmless_foes_leave,
            "decker.hardware": any(row.locks for row in rows),
        }
        absent += [name for name, needed in needs.items() if not needed] + unused_by(rows)
        yield from because("nothing that can be met here calls for it", *absent)


def _breed(p: WildSettings) -> Breed | None:
    return next((each for each in Breed if p.rules.technocritters[each].depth == p.depth), None)


def _foe(p: WildSettings, kind: FoeKind) -> Foe:
    """Host Creation."""
    rules, row = p.rules, p.rules.foes[kind]
    rating = max(p.depth + row.rating, 1)
    own = {name: rating + getattr(row, name) for name in ("attack", "willpower", "intuition")}
    own |= {"pool": rules.depth_dice * p.depth + row.dice, "damage": row.damage}
    name = {FoeKind.BLACK_IC: "Black IC", FoeKind.NOJACK: "NoJack"}.get(kind, titled(kind))
    if kind in WILD_IC:
        own["attack"] += rules.wild_ic_attack
    if kind == FoeKind.TECHNOCRITTER and (breed := _breed(p)) is not None:
        critter, name = rules.technocritters[breed], str(breed).title()
        own["pool"] = critter.logic + (critter.cybercombat or -rules.defaulting_dice) + row.dice
        own["logic"] = critter.logic
        own |= {"intuition": critter.intuition + row.intuition, "willpower": critter.willpower + row.willpower}
    once = p.all_biofeedback and rules.deep_black_ic == DeepBlackIc.ONCE
    return foe_of(p, row, rating, own, name=name, biofeedback=Biofeedback.NONE if once else row.biofeedback)
