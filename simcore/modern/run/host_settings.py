"""The settings of a run on a host: the host, the job, and the pools that they come to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Annotated, Any

from simcore.both_eras.links import LinkedRun
from simcore.both_eras.table_time import TableTimes
from simcore.dice import MOST_POOL
from simcore.engine import NONE, Impossible, Unused, Variant, because, ruling, setting, stat
from simcore.engine.declare.binding import assemble
from simcore.engine.declare.links import extras_of
from simcore.modern.characters import derived
from simcore.modern.characters.cleaner import (
    CLEANER_RULES,
    check_level,
    cleaner_dice,
    cleaner_level_setting,
    cleaner_notes,
)
from simcore.modern.foes import Foe
from simcore.modern.host import Host, host_setting
from simcore.modern.paydata import MOST_PAYDATA, USUAL, PaydataFile, is_usual, read_file
from simcore.modern.readers.hosts import ic_title, read_rolled_ic
from simcore.modern.rulings.combat import CleanerRules
from simcore.modern.rulings.hosts import SecurityRules
from simcore.modern.rulings.links import Errand, LinkRules
from simcore.modern.rulings.paydata import PaydataRules
from simcore.modern.rulings.rolls import Limits
from simcore.modern.run.foe_tables import Effect, FoeRow, effect_named, effect_of, foe_of, unused_by
from simcore.modern.run.settings import RunSettings
from simcore.modern.tactics.settings import IN_THE_WILD, WHILE_LOOTING, Forcing, Rebooting, SpareAction
from simcore.modern.vocabulary import (
    HIGHEST_STEP,
    MOST_FOES,
    MOST_IC,
    MOST_RATING,
    ROLLED,
    Attribute,
    Biofeedback,
    Mental,
    Program,
    Sim,
    Specialization,
)
from simcore.support.files import key
from simcore.support.notes import Notes, assumption
from simcore.support.plurals import counted

MOST_ARRAYS = 24
MOST_ENTRIES = 32
_SPIDER = assemble(
    FoeRow,
    {
        "name": "spider",
        "effect": assemble(Effect, effect_named("damage", Variant())),
        "mental": Mental.INTUITION,
        "matrix": Attribute.FIREWALL,
        "biofeedback": Biofeedback.NONE,
        "locks": False,
        "marks": 0,
    },
)
# What an analysis of the rulings tries, and its name for each.
_ORDERS = {
    ROLLED: ROLLED,
    "killer+probe+track+black+tar-baby+acid+scramble+blaster+marker+crash+sparky+binder+jammer": "Killer first",
    "black+sparky+blaster+killer+tar-baby+probe+scramble+track+acid+marker+crash+binder+jammer": "deadliest first",
    "jammer+binder+crash+marker+acid+track+scramble+probe+tar-baby+killer+blaster+sparky+black": "mildest first",
}
_TABLES = {
    "killer+probe+track+tar-baby+acid+scramble+marker+crash+binder+jammer": "no biofeedback",
    "killer+black+blaster+sparky+tar-baby": "only damage and link-locks",
}


class GuardedHost(Host):
    ic: Annotated[tuple[FoeRow, ...], MOST_IC] = stat(  # type: ignore[assignment]
        "rows of [ic] in the order launched, or 'rolled'", default=ROLLED, table="ic", each=read_rolled_ic
    )
    paydata: Annotated[tuple[PaydataFile, ...], MOST_PAYDATA] = stat(  # type: ignore[assignment]
        "files in the order found, each a price with any guards, as in 2000+5000/protection-4/bomb-3; or 'usual'",
        default=USUAL,
        each=read_file,
    )


class HostRules(SecurityRules, LinkRules, PaydataRules, CleanerRules, TableTimes):
    ic_order: Annotated[tuple[FoeRow, ...], MOST_IC] = ruling(
        "rows of [ic] in the order launched, or 'rolled', for a host without its own; "
        "a host runs as many as its rating, Patrol included",
        assumed=True,
        table="ic",
        each=read_rolled_ic,
        among=tuple(_ORDERS),
        advice=_ORDERS,
    )
    ic_table: Annotated[tuple[FoeRow, ...], MOST_ENTRIES] = ruling(
        "rows of [ic] from which a rolled host draws; each entry is as likely, and a row may have several",
        assumed=True,
        table="ic",
        among=tuple(_TABLES),
        advice=_TABLES,
    )


def _is_rolled(rows: tuple[FoeRow, ...]) -> bool:
    return any(row.name == ROLLED for row in rows)


def _rating(help: str) -> Any:
    return setting(f"{help}; 0 for none", 0, 0, MOST_RATING, better="lower")


class HostSettings(RunSettings, LinkedRun):
    host: GuardedHost = host_setting()
    patrol: bool = setting("the host runs Patrol IC", True, better="lower")
    protection: int = _rating("the rating of the file's protection, which has to be cracked")
    data_bomb: int = _rating("the rating of a data bomb on the file")
    spider: int = _rating("the skills and mental attributes of a spider who answers the alarm")
    noise: int = setting("dice that noise costs on the decker's actions", 0, 0, 30, better="lower")
    direct_connection: bool = setting("the decker is cabled to a device slaved to the host", False, better="higher")
    slave_rating: int = setting("the Device Rating of that device", 3, 1, MOST_RATING, better="lower")
    visits: int = setting(
        "visits to the host that the job allows, with a reboot between them", 1, 1, 10, better="higher"
    )
    helpers: int = setting("agents or teammates who add teamwork to the decker's tests", 0, 0, 10, better="higher")
    helper_pool: int = setting("each helper's dice; an agent has twice its rating", 8, 0, MOST_POOL, better="higher")
    cleaner_level: int = cleaner_level_setting()
    rules: HostRules

    def on_host(self, place: int, is_last: bool, extras: Mapping[str, Any]) -> dict[str, Any]:
        """A cable leads to the first host only."""
        return {"direct_connection": False} if place else {}

    @property
    def errand(self) -> Errand:
        return extras_of(self.host).get("operations", self.rules.on_the_way) if self.leads_on else Errand.COPY_FILE

    def given_attribute(self, attribute: Attribute) -> int:
        """The host's own, or else the ruleset's, or NONE."""
        own, step = getattr(self.host, key(attribute)), getattr(self.rules, f"host_{key(attribute)}", NONE)
        return self.host.rating + step if own == NONE and step != NONE else own

    def rolls_attributes(self) -> bool:
        """Nothing is rolled against a host's Sleaze."""
        return any(self.given_attribute(each) == NONE for each in Attribute if each != Attribute.SLEAZE)

    @property
    def arrays(self) -> Annotated[tuple[Annotated[tuple[int, ...], Attribute], ...], MOST_ARRAYS]:
        """Each way to deal out the values that the given attributes have not taken."""
        given, rating = [self.given_attribute(each) for each in Attribute], self.host.rating
        left = [each for each in range(rating, rating + HIGHEST_STEP + 1) if each not in given]
        deals = map(iter, permutations(left, given.count(NONE)))
        arrays = tuple(tuple(next(deal) if own == NONE else own for own in given) for deal in deals)
        return arrays if self.rolls_attributes() else arrays[:1]

    @property
    def array_count(self) -> int:
        return len(self.arrays)

    def order(self) -> tuple[FoeRow, ...]:
        return self.rules.ic_order if _is_rolled(self.host.ic) else self.host.ic

    def room_for_ic(self) -> int:
        """A host runs as much IC as its rating, Patrol included."""
        return self.host.rating - 1 if self.patrol else self.host.rating

    def ic_rows(self) -> list[FoeRow]:
        """The kinds of IC that the host may launch."""
        if self.rolls_ic and self.room_for_ic():
            return list({row.name: row for row in self.rules.ic_table}.values())
        return list(self.order()[: self.room_for_ic()])

    @property
    def rolls_ic(self) -> bool:
        return _is_rolled(self.order())

    @property
    def ic_kinds(self) -> int:
        return len(self.ic_rows())

    @property
    def ic_count(self) -> int:
        return min(self.ic_kinds, self.room_for_ic())

    @property
    def ic_shares(self) -> Annotated[tuple[int, ...], MOST_IC]:
        return tuple(Counter(row.name for row in self.rules.ic_table).values())[:MOST_IC] if self.rolls_ic else ()

    @property
    def ic(self) -> Annotated[tuple[Foe, ...], MOST_FOES]:
        """Each kind, and then any spider."""
        rating, own = self.host.rating, {"pool": self.host.rating * self.rules.ic_dice}
        foes = [
            foe_of(self, row, rating, own, name=f"{row.name.replace('-', ' ').title()} IC") for row in self.ic_rows()
        ]
        if self.spider:
            foes.append(foe_of(self, _SPIDER, self.spider, {"pool": self.spider + self.spider}, name="The spider"))
        return tuple(foes)

    @property
    def ic_lead(self) -> int:
        """IC's attack dice, less Intuition and the best Firewall that the decker would have. They know the rating."""
        firewall = max(self.attributes) if self.reconfigures else self.attributes[Attribute.FIREWALL]
        defense = self.decker.intuition + firewall + self.programs[Program.ENCRYPTION]
        return self.host.rating * self.rules.ic_dice - defense if self.ic_count else -MOST_POOL

    def file_count(self) -> int:
        """Of the host's paydata."""
        is_listed = not is_usual(self.host.paydata)
        return len(self.host.paydata) if is_listed else self.host.rating * self.rules.paydata_files_percent // 100

    @property
    def paydata_count(self) -> int:
        """It is 0 where the decker would not stay for any. Assumed: nobody risks the job for it on the way there."""
        return self.file_count() if self.tactics.greed and not self.leads_on else 0

    @property
    def paydata(self) -> Annotated[tuple[PaydataFile, ...], MOST_PAYDATA]:
        """Each with a price."""
        if not self.paydata_count:
            return ()
        files = self.host.paydata * self.paydata_count if is_usual(self.host.paydata) else self.host.paydata
        return tuple(file.changed(nuyen=file.worth(self.host.rating * self.rules.paydata_nuyen)) for file in files)

    def meets(self, guard: str) -> bool:
        """Whether the job's file or any paydata that the decker may stay for has a protection, or a data_bomb."""
        return bool(getattr(self, guard)) or any(getattr(file, guard) for file in self.paydata)

    @property
    def resonance(self) -> int:
        return self.decker.resonance

    @property
    def cleaner_pool(self) -> int:
        return cleaner_dice(self.decker.software, self.resonance) if self.cleaner_level else 0

    @property
    def silent_dice(self) -> int:
        return self.rules.silent_dice if self.tactics.silent else 0

    @property
    def silent_ransack_dice(self) -> int:
        return self.silent_dice if self.tactics.silent and self.rules.silent_ransack else 0

    @property
    def noise_dice(self) -> int:
        """SR5: there is no noise on a cable."""
        return 0 if self.direct_connection else self.noise

    @property
    def hacking(self) -> int:
        return self.decker.hacking

    @property
    def computer(self) -> int:
        return self.decker.computer

    @property
    def software(self) -> int:
        return self.decker.software if self.disarms() else 0

    @property
    def hack_pool(self) -> int:
        return derived.hack_pool(self, not self.direct_connection, False)

    @property
    def file_pool(self) -> int:
        """For Hack on the Fly against the file, and Crack File."""
        return derived.action_pool(self, "logic", "hacking") + derived.specialized(self, Specialization.FILES)

    @property
    def ransack_pool(self) -> int:
        return derived.search_pool(self)

    @property
    def ransack_help(self) -> int:
        """The teamwork dice that the sheet's own Agent and sprites leave room for."""
        return self.decker.computer - derived.search_help(self)

    @property
    def inspect_pool(self) -> int:
        return derived.action_pool(self, "intuition", "computer")

    @property
    def disarm_pool(self) -> int:
        if not self.disarms():
            return 0
        return derived.action_pool(self, "intuition", "software") + derived.specialized(self, Specialization.DATA_BOMBS)

    @property
    def copy_pool(self) -> int:
        return derived.action_pool(self, "logic", "computer") + derived.specialized(self, Specialization.EDIT_FILE)

    @property
    def anti_ic_dice(self) -> int:
        """What a specialization adds to a Data Spike at IC."""
        return derived.specialized(self, Specialization.IC)

    @property
    def hide_pool(self) -> int:
        return derived.action_pool(self, "intuition", "electronic_warfare") if self.hides() else 0

    def disarms(self) -> bool:
        return self.meets("data_bomb") and self.tactics.checks_file

    def hides(self) -> bool:
        return self.tactics.silent and self.tactics.hides_in_host

    def lacking(self) -> Iterator[str]:
        return self.decker.lacking("skill", "skills", (need for stage in self.stages() for need in stage.unmet()))

    def unmet(self) -> Iterator[tuple[str, str]]:
        """Each skill that this host and its job call for and that the decker has not, with what it is for."""
        needs = {"hacking": "Hack on the Fly", "computer": "Ransack and Edit File"}
        needs |= {"software": "Disarm Data Bomb"} if self.meets("data_bomb") else {}
        needs |= {"hardware": "Jack Out"} if any(row.locks for row in self.ic_rows()) else {}
        return ((skill.title(), use) for skill, use in needs.items() if not getattr(self.decker, skill))

    def notes(self) -> Notes:
        if not self.is_stage():
            yield from self.lacking()
        yield from super().notes()
        if self.stage_count() > 1:
            yield from self.notes_of_each_host()
            return
        if self.is_linked() and self.comes_back():
            yield assumption("Assumed: a later visit goes straight to the host that the decker had got to.")
        if self.rolls_attributes():
            yield assumption(
                "Assumed: the host's attributes are in a random order in each trial.", "host.firewall= fixes one."
            )
        if self.rolls_ic and self.ic_count:
            yield assumption("Assumed: the host's IC is drawn from rules.ic_table in each trial.", "host.ic= fixes it.")
        if idle := [ic_title(row.name) for row in self.host.ic[self.room_for_ic() :] if row.name != ROLLED]:
            yield f"A host runs as much IC as its rating, so it never launches {' or '.join(idle)}."
        if self.paydata and is_usual(self.host.paydata):
            files = counted(len(self.paydata), "unguarded file")
            yield assumption(
                f"Assumed: the host's paydata is {files} worth {self.paydata[0].nuyen:,} nuyen each.",
                "host.paydata= lists others.",
            )
        if self.host.paydata and not (self.paydata or is_usual(self.host.paydata)):
            yield (
                "Paydata in a host on the way is not played: the decker stays only once the job is done."
                if self.leads_on
                else "The decker leaves the host's paydata alone. With tactics.greed=2 they stay for two files of it."
            )
        yield from cleaner_notes(self.cleaner_level)
        if self.helpers:
            yield assumption("Assumed: helpers only add teamwork. The host never notices or attacks them.")
        if self.spider:
            yield assumption("Assumed: the spider uses the host's Matrix attributes, and only makes Data Spikes.")

    def check(self) -> None:
        super().check()
        if self.stage_count() > 1:
            self.check_each_host()
            return
        boxes = min(self.stun_boxes, self.physical_boxes)
        check_level(self.rules, self.cleaner_level, self.resonance, boxes, self.cleaner_pool > 0)
        if is_usual(self.host.paydata) and len(self.host.paydata) > 1:
            raise Impossible(f"host.paydata is either '{USUAL}' or a list of files, not both.")
        if self.paydata_count > MOST_PAYDATA:
            raise Impossible(
                f"The host would hold {self.paydata_count} files of paydata, and the limit is {MOST_PAYDATA}. "
                "Lower rules.paydata_files_percent."
            )
        for path, rows in (("host.ic", self.host.ic), ("rules.ic_order", self.rules.ic_order)):
            if len({row.name for row in rows}) < len(rows):
                raise Impossible(f"A host runs one IC of each type, but {path} names one twice.")
            if _is_rolled(rows) and len(rows) > 1:
                raise Impossible(f"{path} is either '{ROLLED}' or a list of IC, not both.")
        if len({row.name for row in self.rules.ic_table}) > MOST_IC:
            raise Impossible(f"rules.ic_table names more than {MOST_IC} kinds of IC, the limit.")
        launched = self.rules.ic_table if self.rolls_ic else self.order()
        if wild := [row.name for row in launched if not effect_of(row).in_hosts]:
            raise Impossible(f"The effect of [ic.{wild[0]}] belongs to the Wild Foundation, and no host's IC has it.")

    def unused(self) -> Unused:
        if self.stage_count() > 1:
            yield from self.unused_on_every_host()
            return
        yield from super().unused()
        yield from self.unused_links(LinkRules)
        yield from because("it is for the Wild Foundation", *IN_THE_WILD)
        yield from self._unused_by_host()
        yield from self._unused_by_job()
        yield from self._unused_by_tactics()
        yield from self._unused_paydata()
        if not self.technomancer:
            yield "cleaner_level", "only a technomancer threads Cleaner"
        if not self.cleaner_level:
            yield from because("Cleaner is threaded only with a cleaner_level", *CLEANER_RULES)

    def _unused_paydata(self) -> Unused:
        rules = [f"rules.{name}" for name in PaydataRules.fields]
        if self.leads_on:
            on_the_way = "the decker stays for paydata only in the last host"
            yield from because(on_the_way, "host.paydata", "tactics.greed", *WHILE_LOOTING, *rules)
        if not self.tactics.greed:
            unwanted = "the decker stays for no paydata (see tactics.greed)"
            yield from because(unwanted, "host.paydata", *WHILE_LOOTING, *rules)
        if self.tactics.greed_patience == NONE:
            heedless = "with tactics.greed_patience=none the decker loots on, whatever the Overwatch Score"
            yield from because(heedless, "tactics.greed_ransacks_until", "tactics.greed_marks_until")
        if not self.cleaner_level:
            yield "tactics.greed_cleans_from", "Cleaner is threaded only with a cleaner_level"
        if not self.host.paydata:
            yield from because("the host has no paydata", "tactics.greed", *WHILE_LOOTING, *rules)
        elif not is_usual(self.host.paydata):
            yield "rules.paydata_files_percent", "the host lists its own paydata"
            if all(file.nuyen != NONE for file in self.host.paydata):
                yield "rules.paydata_nuyen", "each file has a price of its own"

    def _unused_by_host(self) -> Unused:
        has_own = [name for name in ("attack", "data_processing", "firewall") if getattr(self.host, name) != NONE]
        yield from because("the host has its own", *(f"rules.host_{name}" for name in has_own))
        if not _is_rolled(self.host.ic):
            yield "rules.ic_order", "the host has its own"
        if not self.rolls_ic:
            yield "rules.ic_table", "the host's IC is given, and not rolled"
        if not self.rolls_attributes():
            yield "host.sleaze", "nothing is rolled against it, and the host's other attributes are given"
        if not self.patrol:
            yield from because("there is no Patrol", "rules.patrol_overwatch", "rules.patrol_dice")
        yield from because("none of this host's IC calls for it", *unused_by(self.ic_rows()))
        if not any(row.locks for row in self.ic_rows()):
            against_locks = "decker.hardware", "rules.knockout_dumpshock", "rules.jack_out_tries"
            yield from because("none of this host's IC link-locks", *against_locks)

    def _unused_by_job(self) -> Unused:
        if self.errand != Errand.COPY_FILE:
            yield from because("no file is copied from this host", "host.protection", "host.data_bomb")
            on_files = "protection", "data_bomb", "tactics.checks_file", "rules.bomb_destroys_file", "rules.file_dice"
            yield from because("no host with a file to copy calls for it", *on_files)
        if not self.meets("data_bomb"):
            yield from because("there is no data_bomb", "tactics.checks_file", "rules.bomb_destroys_file")
        if not (self.meets("protection") or self.disarms() or any(file.data_bomb for file in self.paydata)):
            yield "rules.file_dice", "there is no protection to crack, and no data bomb to disarm"
        if self.rules.convergence == NONE:
            never = "with rules.convergence=none it never comes"
            yield from because(never, "rules.host_convergence", "rules.convergence_damage")
        if not self.spider:
            yield "rules.spider_turns", "there is no spider"
        if self.direct_connection:
            yield "noise", "there is none on a direct_connection"
        else:
            yield "slave_rating", "there is no direct_connection"
        if not self.helpers:
            yield "helper_pool", "there are no helpers"
        if not self.helpers or self.rules.limits == Limits.OFF:
            yield "rules.glitch", "glitches count only in the teamwork of helpers, where limits are on"
        if self.visits == 1:
            yield "tactics.reboots", "the job allows one visit (see visits)"
        elif self.tactics.reboots == Rebooting.NEVER:
            yield "visits", "these tactics never reboot (see tactics.reboots)"
        if not (self.is_linked() and self.comes_back()):
            yield "tactics.reboots_between", "it takes linked hosts, and a job that allows several visits"
        if not self.comes_back():
            rebooting = "rules.host_stays_alert", "rules.ransack_kept", "rules.reboot_turns"
            yield from because("the decker makes one visit (see visits)", *rebooting)
        if self.rules.limits == Limits.OFF:
            yield "rules.programs.exploit", "it raises a limit, and limits are off"

    def comes_back(self) -> bool:
        return self.visits > 1 and self.tactics.reboots != Rebooting.NEVER

    def _unused_by_tactics(self) -> Unused:
        tactics, rows = self.tactics, self.ic_rows()
        forces = tactics.brute_force != Forcing.NEVER
        if not tactics.silent:
            in_silence = "tactics.silent_late", "tactics.drops_silence", "tactics.hides_in_host"
            yield from because("the decker does not run silent", *in_silence)
        if self.sim == Sim.AR or all(row.biofeedback == Biofeedback.NONE for row in rows):
            yield "tactics.deadly_lead", "none of this host's IC can deal the decker biofeedback"
        if not self.patrol or (tactics.silent and not tactics.drops_silence and not tactics.silent_late):
            yield "tactics.expects_alarm", "the decker never acts in plain sight of Patrol"
        is_warned = self.comes_back() or (self.place > 0 and self.rules.alarm_spreads)
        if not (self.hides() or forces or self.meets("protection") or self.meets("data_bomb") or is_warned):
            yield "rules.alert_search", "here the host is never alerted without spotting the decker"
        # Whatever the tactics, a locked decker with no dice to jack out with has to fight.
        if tactics.spare_action != SpareAction.ATTACK and not any(row.locks for row in rows):
            unarmed = "with these tactics the decker never attacks IC"
            yield "rules.programs.hammer", unarmed
            if not forces:
                yield "decker.cybercombat", unarmed
            attack_matters = forces or self.meets("protection") or self.reconfigures
            if not attack_matters and all(row.matrix != Attribute.ATTACK for row in rows):
                yield "decker.attack", "neither the decker nor this host's IC uses Attack"
