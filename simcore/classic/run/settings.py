"""The settings that every whole classic run shares, and what is worked out from them before it starts."""

import math
from collections.abc import Collection, Iterator
from typing import Annotated, Self

from simcore.both_eras import flags
from simcore.both_eras.links import LinkedRun
from simcore.classic.characters.decker import (
    Decker,
    Setup,
    active_subprocessor,
    base_detection_factor,
    check_build,
    hacking_pool,
    persona,
    setup,
    under_rules,
    unused_modes,
)
from simcore.classic.characters.sheet import decker_setting
from simcore.classic.characters.sizes import utility_sizes
from simcore.classic.host import Host, Sheaf, host_setting
from simcore.classic.ic_programs import KINDS, IcProgram
from simcore.classic.job.itinerary import check_one_connection
from simcore.classic.job.tasks import (
    CHECK_FILE,
    DECRYPT,
    DISARM,
    LOCATE_PAYDATA,
    LOG_OFF,
    LOG_ON,
    LOOK_AHEAD,
    MOST_TASKS,
    PLAN,
    RELOCATE,
    Effect,
    HostEdit,
    Job,
    SecurityEdit,
    Task,
)
from simcore.classic.readers.hosts import MOST_TALLY
from simcore.classic.readers.sheaf_changes import changes_of, check_changes
from simcore.classic.rolls.system_tests import unused_opposition
from simcore.classic.rulings.checks import check_operation, check_paydata_operations, check_tables
from simcore.classic.rulings.colors import ColorRules
from simcore.classic.rulings.deck import Modes
from simcore.classic.rulings.links import LinkRules
from simcore.classic.rulings.operations import Interrogations
from simcore.classic.rulings.paydata import PaydataRules
from simcore.classic.rulings.run import RunRules
from simcore.classic.rulings.security import HostChecks, Reset, Suppression
from simcore.classic.rulings.sheaf import RatingTable
from simcore.classic.rulings.turns import Reflexes, Refresh
from simcore.classic.run.first_load import Load, first_load
from simcore.classic.run.memory import free_storage, memory_notes, unused_memory
from simcore.classic.tactics.odds import DieOdds, odds_of_die
from simcore.classic.tactics.settings import Briefing, Maneuver, NewMode, Relocating, Response, Tactics
from simcore.classic.vocabulary import (
    MOST_RATING,
    Account,
    Alert,
    Attribute,
    Color,
    Exit,
    Level,
    Subsystem,
    Utility,
    titled,
)
from simcore.engine import NONE, Impossible, Settings, Unused, because, setting, stat
from simcore.engine.declare.binding import assemble
from simcore.engine.declare.house_dice import dice_of
from simcore.engine.declare.reads import twin
from simcore.support.notes import Notes, assumption
from simcore.support.plurals import counted

Plan = Annotated[tuple[Task, ...], MOST_TASKS]
_EXITS = {Effect.LOGOFF: Exit.LOGGED_OFF, Effect.JACK_OUT: Exit.JACKED_OUT}
_COMINGS_AND_GOINGS = (*_EXITS, Effect.LOGON, Effect.SWITCH_GRID)
_MODES = {NewMode.NONE: (), **{word: (Attribute[word.name],) for word in NewMode if word.name in Attribute.__members__}}


class Jackpoint(Settings):
    name: str
    trace: int = stat("what it adds against a Trace", -20, 20, better="higher")


class RunSettings(LinkedRun):
    decker: Decker = decker_setting("street")
    host: Host = host_setting(plays_sheaf=True)
    tactics: Tactics = setting("how the decker plays", "balanced", table="tactics", chosen=True)
    detection_factor: int = setting(
        "the decker's Detection Factor",
        lambda p: p.decker.with_lead("detection_factor", base_detection_factor(p.rules, p.running()), 0, MOST_RATING),
        0,
        MOST_RATING,
        better="higher",
    )
    hacking_pool: int = setting(
        "the decker's Hacking Pool",
        lambda p: p.decker.with_lead("hacking_pool", hacking_pool(p.rules, p.decker), 0, MOST_RATING),
        0,
        MOST_RATING,
        better="higher",
    )
    account: Account = setting("a valid account that the decker already holds", Account.NONE)
    jackpoint: Jackpoint = setting("where the decker is jacked in", "illegal", table="jackpoints")
    start_tally: int = setting("the security tally at the start", 0, 0, MOST_TALLY, better="lower")
    file_size: int = setting("Mp in each file that is moved", 100, 0, 1_000_000, better="lower")
    visits: int = setting(
        "visits that the job allows, for a decker who has to break one off", 1, 1, 10, better="higher"
    )
    wait: int = setting(
        "minutes spent away between two visits: 0, or 60 if the job allows several",
        lambda p: 60 if p.visits > 1 else 0,
        0,
        100_000,
    )
    rules: RunRules

    def listed(self) -> tuple[Task, ...]:
        """The operations that the decker sets out to do."""
        raise NotImplementedError

    def openings(self) -> Collection[int]:
        """The places in that list of those that only prepare the way."""
        return ()

    def plays_run(self) -> bool:
        """As against a shortcut that needs none."""
        return True

    def may_stay(self) -> bool:
        """For paydata, on this host, once the job is done."""
        return False

    def greed(self) -> int:
        return self.tactics.greed if self.may_stay() else 0

    def may_check_files(self) -> bool:
        return self.tactics.checks_files or self.greed() > 0

    def running(self) -> Decker:
        """The decker as they jack in."""
        decker = under_rules(self.rules, self.decker)
        return decker.without_mode(Attribute.SENSOR) if self.leaves_sensor_off() else decker

    def has_modes(self) -> bool:
        return self.rules.deck_modes != Modes.OFF

    def leaves_sensor_off(self) -> bool:
        """One who has no use for a Sensor subprocessor does not pay for its mode."""
        return self.has_modes() and self.has_sensor() and self.tactics.margin == NONE and self.plays_run()

    def has_sensor(self) -> bool:
        mode = self.decker.mode
        return Attribute.SENSOR in mode and active_subprocessor(self.rules, self.decker) == Attribute.SENSOR

    def modes(self) -> list[tuple[Attribute, ...]]:
        """The deck's mode for the run, for a fight and for leaving."""
        starting = self.running().mode
        words = self.tactics.fight_mode, self.tactics.leaving_mode
        return [starting, *(_MODES.get(word, starting) if self.has_modes() else starting for word in words)]

    def upkeep(self) -> tuple[Task, ...]:
        return self.rules.upkeep + self.rules.further_upkeep + self.rules.paydata_upkeep

    def can_relocate(self) -> bool:
        task = self.upkeep()[RELOCATE]
        works = task.effect == Effect.RELOCATE and not task.on_grid
        return works and self.tactics.relocate != Relocating.NEVER and not self.duel

    def plan(self) -> tuple[Task, ...]:
        """Those, less a last one that only says how to leave."""
        listed = self.listed()
        return listed[:-1] if listed and listed[-1].effect in _EXITS and not self.leads_on else listed

    @property
    def die_odds(self) -> DieOdds:
        return odds_of_die(dice_of(self))

    @property
    def job(self) -> Job:
        listed, tasks = self.listed(), self.upkeep() + self.plan()
        if not self.rules.account_permits:
            tasks = tuple(task.changed(permitted=Account.NONE) for task in tasks)
        if self.rules.interrogations == Interrogations.ONE_TEST:
            tasks = tuple(task.changed(needed=0) if task.needed > 1 else task for task in tasks)
        tasks = tuple(
            task.changed(affects=flags.of(i for i, each in enumerate(tasks) if each.operation() == task.edited.name))
            if task.effect == Effect.EDIT_HOST
            else task
            for task in tasks
        )
        way_out = _EXITS.get(listed[-1].effect, Exit.STOPPED) if listed else Exit.STOPPED
        openings = flags.of(PLAN + at for at in self.openings() if listed[at].effect not in _COMINGS_AND_GOINGS)
        job = {"tasks": tasks, "task_count": len(tasks), "openings": openings, "way_out": way_out, "duel": self.duel}
        job |= {"leads_on": self.leads_on, "backs_out": self.place == 0 or self.rules.backs_out}
        return assemble(Job, job | {"visits": 1 if self.duel else self.visits, "greed": self.greed()})

    @property
    def briefing(self) -> Briefing:
        rules, tactics, modes = self.rules, self.tactics, self.modes()
        _, fighting, leaving = map(modes.index, modes)  # A mode that is listed twice is one setup.
        by_turns = rules.pool_refresh == Refresh.TURN or "rules.pool_refresh" in dict(self.ruleset_variant.lost())
        known = {
            "tactics": tactics,
            "computer": self.decker.computer,
            "fight_setup": NONE if tactics.fight_mode == NewMode.SAME else fighting,
            "leaving_setup": NONE if tactics.leaving_mode == NewMode.SAME else leaving,
            "can_relocate": self.can_relocate(),
            "greed": self.greed(),
            "waiting_costs_tally": by_turns and rules.host_checks == HostChecks.TURN,
            "suppressing_costs_stealth": rules.suppression == Suppression.DETECTION_FACTOR,
        }
        return assemble(Briefing, known)

    @property
    def starts_online(self) -> bool:
        on_host = [task for task in self.plan() if not task.on_grid]
        return not on_host or on_host[0].effect != Effect.LOGON

    @property
    def duel(self) -> bool:
        """The job is to crash the IC that is there."""
        return False

    @property
    def sheaf(self) -> Sheaf:
        return self.host.sheaf

    @property
    def color(self) -> ColorRules:
        return self.rules.colors[self.host.color]

    @property
    def ic_level(self) -> Level:
        return self.rules.ic_damage[self.host.color]

    @property
    def ic_ratings(self) -> RatingTable:
        """The table for this host's Security Value."""
        tables = self.rules.ic_ratings
        return next((each for each in tables if self.host.security <= each.up_to), tables[-1])

    @property
    def setups(self) -> Annotated[tuple[Setup, ...], range(3)]:
        modes, decker = self.modes(), self.running()
        setups = {mode: setup(self.rules, decker, mode) for mode in set(modes)}
        return tuple(setups[mode] for mode in modes)

    @property
    def sizes(self) -> Annotated[tuple[int, ...], Utility]:
        return utility_sizes(self.rules, self.decker)

    @property
    def load(self) -> Load:
        """One load serves all the hosts of a chain."""
        stages, sizes = self.whole_run().stages(), list(self.sizes)
        tasks = [task for stage in stages for task in stage.plan()]
        for task in tasks:
            if task.utility_rating != NONE:  # It stands in for the decker's own, and takes no room.
                sizes[task.utility] = 0
        memory = self.decker.active_memory if self.rules.memory_limits else NONE
        in_case = [each for stage in stages for each in stage._utilities_in_case()]
        job = [Utility.ATTACK] if self.duel else [task.utility for task in (*tasks, self.upkeep()[LOG_OFF])]
        return first_load(
            memory, tuple(sizes), self.decker.utilities, self.tactics.loads_first, tuple(job), tuple(in_case)
        )

    def whole_run(self) -> "RunSettings":
        return vars(self).get("_whole", self)

    def stage(self, place: int) -> Self:
        stage = super().stage(place)
        return stage if stage is self else twin(stage, _whole=self)

    def _utilities_in_case(self) -> list[Utility]:
        """Those that may be called for besides the listed operations'. The decker does not know the sheaf."""
        tactics, upkeep = self.tactics, self.upkeep()
        tasks = {LOG_OFF: True, RELOCATE: self.can_relocate(), LOOK_AHEAD: self.has_sensor()}
        tasks |= {DECRYPT: not self.duel, CHECK_FILE: self.may_check_files(), DISARM: self.may_check_files()}
        wanted = [task.utility for task in upkeep[LOCATE_PAYDATA:]] if self.greed() else []
        wanted += [upkeep[task].utility for task in tasks if tasks[task]]
        wanted += [Utility.ATTACK] if tactics.response == Response.FIGHT or self.duel else []
        wanted += [Utility.CLOAK] if tactics.maneuver else []
        return [*wanted, Utility.ARMOR, Utility.SHIELD, Utility.CAMO]

    @property
    def free_storage(self) -> int:
        """Mp for paydata."""
        stages = self.whole_run().stages()
        files = sum(stage.file_size for stage in stages for task in stage.plan() if task.effect == Effect.TRANSFER)
        return free_storage(self.rules, self.decker, self.load, files)

    def first_detection_factor(self) -> int:
        """Without Sleaze, if there is no room for it."""
        loaded = twin(self.running(), sleaze=self.load.ratings[Utility.SLEAZE])
        return base_detection_factor(self.rules, loaded) + self.extra_stealth

    @property
    def persona(self) -> Annotated[tuple[int, ...], Attribute]:
        return persona(self.rules, self.running())

    @property
    def subprocessor(self) -> int:
        return active_subprocessor(self.rules, self.running())

    @property
    def extra_stealth(self) -> int:
        """What a Detection Factor that is given outright has over the deck's own."""
        return self.detection_factor - base_detection_factor(self.rules, self.running())

    @property
    def initiative_dice(self) -> int:
        return 1 + self.decker.response + (1 if self.decker.dni else 0)

    @property
    def reaction(self) -> int:
        base = self.decker.reaction if self.uses_reaction() else self.decker.intelligence
        return base + self.rules.response_initiative * (self.initiative_dice - 1)

    @property
    def quiet_actions(self) -> int:
        """Outside combat: by Reaction, and one for each initiative die after the first. Source: SR3 pp. 209, 223."""
        return math.ceil(self.reaction / self.rules.reaction_per_action) + self.initiative_dice - 1

    @property
    def most_tally(self) -> int:
        """A written sheaf that runs past the usual maximum is taken at its word."""
        return max([self.color.most_gap * self.host.security, *(step.tally for step in self.sheaf.steps)])

    def uses_reaction(self) -> bool:
        return self.rules.initiative_from == Reflexes.REACTION and not self.decker.dni

    def may_hold_account(self) -> bool:
        return bool(self.account) or any(task.effect == Effect.VALIDATE for task in self.plan())

    def sheaf_changes(self) -> list[str]:
        return [f"host.{name}" for name in changes_of(self.host)]

    def lacking(self) -> Iterator[str]:
        return self.decker.lacking("utility", "utilities", (need for stage in self.stages() for need in stage.unmet()))

    def unmet(self) -> Iterator[tuple[str, str]]:
        """Each utility that this host and its job call for and that the decker has not, with what it is for."""
        if not self.plays_run():
            return
        needs = [(Utility.SLEAZE, "the Detection Factor")]
        if any(program.type.kind for program in self.programs()):
            needs.append((Utility.ATTACK, "fighting IC"))
        tasks = [task for task in self.plan() if task.utility_rating == NONE]
        if not self.duel:
            tasks.append(self.upkeep()[LOG_OFF])
        if self.greed():
            tasks += self.rules.paydata_upkeep
        for utility, use in [*needs, *((task.utility, str(task)) for task in tasks + self._remedies())]:
            if utility != Utility.NONE and not self.decker.utilities[utility]:
                yield titled(utility), use

    def _used_by_ic(self) -> set[str]:
        """The settings and rulings that are named by the kinds of IC that the decker might meet."""
        kinds, present = KINDS.under(self.ruleset_variant), {program.type.kind for program in self.programs()}
        return {name for code, kind in kinds.items() if code in present for name in kind.uses}

    def _remedies(self) -> list[Task]:
        """The operations that get past that IC."""
        used, remedies = self._used_by_ic(), {DECRYPT: "decker.decrypt", DISARM: "decker.defuse"}
        return [self.upkeep()[task] for task, utility in remedies.items() if utility in used]

    def set_by_presets(self) -> Iterator[str]:
        if self.decker.mode and not self.has_modes():
            yield "decker.subprocessor" if self.decker.subprocessor else "decker.mode"

    def notes(self) -> Notes:
        if not self.is_stage():
            yield from self.lacking()
        yield from self.decker.notes()
        if self.stage_count() > 1:
            yield from self.notes_of_each_host()
            return
        if not self.plays_run():
            return
        yield from memory_notes(self.rules, self.decker, self.load)
        if self.greed() and self.host.paydata.rolled:
            yield assumption("A host with no paydata of its own gets some in each trial, rolled by its colour.")
        if self.sheaf.rolled:
            yield assumption("A host with no sheaf of its own gets a freshly rolled one in each trial.")
        if self.decker.karma and not self.decker.is_stated("karma"):
            yield assumption("A preset's Karma Pool is an assumption, from its experience.", "Set decker.karma.")
        if self.rules.account_permits and self.may_hold_account():
            yield assumption(
                "What an account may do with no test is an assumption: the permitted column of [operations]."
            )
        if self.ruleset_variant.sets("pool") and self.rules.pool_refresh != Refresh.TURN:
            yield (
                f"The Hacking Pool refreshes at each {self.rules.pool_refresh}, which undoes what a house rule has set "
                "before that. To change what it refreshes to, replace pool-refresh."
            )
        if self.decker.relocate > self.decker.mpcp:
            yield "Relocate is rated above the deck's MPCP, so it runs at the MPCP."
        if self.decker.evaluate > self.decker.mpcp and self.greed():
            yield "Evaluate is rated above the deck's MPCP, so it runs at the MPCP."
        if self.leaves_sensor_off():
            yield "These tactics leave the Sensor subprocessor and its mode off. tactics.margin=3 runs it."

    def check(self) -> None:
        check_tables(self.rules)
        check_build(self.rules, self.decker)
        if self.stage_count() > 1:
            if self.visits > 1:
                raise Impossible("A way back in through linked hosts is not modelled. Use visits=1, or one host.")
            self.check_each_host()
            return
        check_changes(self.host)
        if self.greed():
            check_paydata_operations(self.rules)
        if self.is_linked():
            check_one_connection(self.plan())
        first, second = self.tactics.maneuver, self.tactics.second_maneuver
        combines = self.subprocessor == Attribute.EVASION and first not in (second, Maneuver.NONE)
        if second != Maneuver.NONE and self.has_modes() and not combines:
            raise Impossible(
                "Only an Evasion subprocessor combines two maneuvers, and they must differ. "
                "Use decker.subprocessor=evasion and set tactics.maneuver."
            )
        if self.color.least_gap > self.color.most_gap:
            raise Impossible(
                f"In [colors.{self.host.color}], least_gap is above most_gap. Lower the one, or raise the other."
            )
        logon, purpose = self.upkeep()[LOG_ON], "Moving on" if self.is_linked() else "Coming back"
        if (self.visits > 1 or self.is_linked()) and (logon.effect != Effect.LOGON or logon.on_grid):
            raise Impossible(f"In [operations], {logon.name} does not log on to the host. {purpose} needs it to.")
        online = self.starts_online
        for task in self.plan():
            check_operation(task)
            if online == (task.effect == Effect.LOGON) and not task.on_grid:
                where = "is already logged on" if online else "is not logged on"
                raise Impossible(f"The decker {where} when {task} comes up. Mend the list of operations.")
            online = task.effect == Effect.LOGON or (online and task.effect not in (*_EXITS, Effect.SWITCH_GRID))
            if task.effect == Effect.EDIT_SECURITY:
                self._check_security_edit(task)

    def _check_security_edit(self, task: Task) -> None:
        edit, sheaf = task.security_edit, self.sheaf
        if (
            edit in (SecurityEdit.MOVE_STEP, SecurityEdit.SWAP_IC)
            and not sheaf.rolled
            and task.step >= sheaf.step_count
        ):
            raise Impossible(
                f"This sheaf has {counted(sheaf.step_count - 1, 'trigger step')}. There is no step {task.step} to edit."
            )
        if edit == SecurityEdit.MOVE_STEP and task.to > (ceiling := task.step * self.color.most_gap):
            raise Impossible(
                f"A trigger step cannot be raised past its number times the colour's largest gap. "
                f"Step {task.step} of {titled(self.host.color)} goes up to {ceiling}, not {task.to}."
            )
        if edit == SecurityEdit.SWAP_IC and not task.ic.type.kind:
            raise Impossible("Each trigger step must keep some IC. Name the IC to swap in, such as Probe-4.")
        if edit in (SecurityEdit.DELAY_ALERT, SecurityEdit.HASTEN_ALERT):
            steps = [number for number, step in enumerate(sheaf.steps) if step.alert == task.alert]
            moved = steps[0] + (1 if edit == SecurityEdit.DELAY_ALERT else -1) if steps else NONE
            if task.alert == Alert.NONE or not (sheaf.rolled or 1 <= moved < sheaf.step_count):
                raise Impossible(f"An alert moves by one step, to a step that exists. Here alert={task.alert} cannot.")

    def programs(self) -> Iterator[IcProgram]:
        """All the IC that the decker might meet."""
        yield from self.sheaf.programs
        yield from (task.ic for task in self.plan())
        if self.greed():
            paydata = self.host.paydata
            yield from self.color.file_defenses if paydata.rolled and self.rules.paydata_guards else paydata.guards
        if self.sheaf.rolled:
            yield from (row for table in self.rules.ic_tables for row in table.rows)
            yield from (*self.color.file_defenses, self.color.security_decker)
        elif self.sheaf.rolls_parts():
            yield from self.rules.ic_tables[self.rules.construct_table].rows

    def unused(self) -> Unused:
        if self.stage_count() > 1:
            yield from self.unused_on_every_host()
            return
        yield from self.unused_links(LinkRules)
        plan, tactics = self.plan(), self.tactics
        effects, used = {task.effect for task in plan}, self._used_by_ic()
        may_do = {
            LOG_OFF: True,
            CHECK_FILE: self.may_check_files(),
            LOOK_AHEAD: self.has_sensor(),
            RELOCATE: self.can_relocate() and "tactics.relocate" in used,
            LOG_ON: self.visits > 1,
        }
        done = [*plan, *(self.upkeep()[task] for task in may_do if may_do[task])]
        done += self.rules.paydata_upkeep if self.greed() else ()
        used |= {f"decker.{task.utility.name.lower()}" for task in done + self._remedies()}
        used |= {"decker.attack", "decker.armor", "decker.shield", "decker.sleaze"}
        used |= {"decker.cloak"} if tactics.maneuver else set()
        optional = {name for kind in KINDS.under(self.ruleset_variant).values() for name in kind.uses}
        optional |= {f"decker.{utility.name.lower()}" for utility in Utility}
        if (load := self.load).left_out() or self.greed():  # Its size may crowd out something else.
            used |= {f"decker.{each.name.lower()}" for each in Utility if not flags.has(load.idle, each)}
        yield from because("no operation or IC here calls for it", *optional - used)
        tested = {task.subsystem for task in done if not task.on_grid}
        tested |= {Subsystem.SLAVE} if Effect.DESTROY_NODE in effects else set()
        yield from because("no operation here tests it", *(f"host.{each}" for each in Subsystem if each not in tested))
        yield from because("the host has another colour", *(f"rules.colors.{c}" for c in Color if c != self.host.color))
        yield from self._unused_by_sheaf()
        if not effects & {*_EXITS, Effect.SWITCH_GRID} and self.visits == 1:
            yield from because(
                "the decker makes one visit", "wait", "rules.tally_reset", "rules.away_minutes", "rules.reset_drop_dice"
            )
        elif self.rules.tally_reset != Reset.LOGOFF:
            yield "rules.away_minutes", "it goes with rules.tally_reset=logoff"
            if self.rules.tally_reset == Reset.NEVER:
                yield "wait", "with rules.tally_reset=never, the tally stays"
        if not self.uses_reaction():
            yield "decker.reaction", "here initiative comes from Intelligence"
        if Effect.TRANSFER not in effects:
            yield from because("no file is moved", "file_size", "host.file_size")
            if not self.greed():
                yield "rules.crash_stops_transfer", "no file is moved"
        if not any(task.on_grid for task in plan):
            yield from because("nothing is done on a grid", "rules.grid", "rules.grid_tally")
        if not any(task.needed for task in done):
            yield "rules.interrogations", "nothing is being located"
        if not any(any(task.thresholds) for task in plan):
            yield from because(
                "no high-end operation is used",
                "rules.operation_effects",
                "rules.operation_successes",
                "rules.offline_power",
            )
        if not any(task.effect == Effect.EDIT_HOST and task.host_edit != HostEdit.EMBED for task in plan):
            yield "rules.edit_hours", "no operation is edited"
        if Effect.EDIT_HOST not in effects:
            yield "rules.edits_per_skill", "Edit Host is not used"
        if Effect.DESTROY_NODE not in effects:
            yield "rules.unrated_percent", "no hardware is attacked"
        if self.rules.boxes[Level.D] >= self.rules.monitor:
            yield "rules.deadly_overload", "with these rules.boxes a Deadly hit always crashes an icon"
        yield from unused_opposition(self.rules)
        yield from self._unused_choices()
        yield from self._unused_by_greed()
        yield from unused_memory(self.rules, load, self.greed() > 0)
        yield from self._unused_by_mode() if self.has_modes() else unused_modes(self.rules)

    def _unused_by_greed(self) -> Unused:
        if not self.may_stay():
            yield "tactics.greed", "paydata is taken only after the job of a datasteal or a run"
        if not self.greed():
            names = "tactics.greed_until", "host.paydata", *(f"rules.{name}" for name in PaydataRules.fields)
            yield from because("the decker stays for no paydata (tactics.greed)", *names)
            return
        yield from because(
            "the host has another colour", *(f"rules.paydata.{c}" for c in Color if c != self.host.color)
        )
        if not self.host.paydata.rolled:
            yield "rules.paydata_guards", "the host lists its paydata"

    def _unused_by_mode(self) -> Unused:
        if self.tactics.second_maneuver == Maneuver.NONE:
            yield "rules.second_maneuver_percent", "no two maneuvers are combined"
        if not self.has_sensor():
            yield "tactics.margin", "only a Sensor subprocessor shows the next trigger step"
        if not self.decker.mode:
            switched = () if any(self.modes()) else ("decker.installed", "rules.deck_modes", "rules.mode_io_percent")
            yield from because("the deck runs in no mode (decker.mode)", "decker.cuts", *switched)
        elif self.rules.deck_modes == Modes.VR2:
            yield "decker.cuts", "under deck_modes=vr2 each mode's cuts are fixed"

    def _unused_by_sheaf(self) -> Unused:
        sheaf = self.sheaf
        if not sheaf.rolled:
            names = _ROLLED_ONLY if sheaf.rolls_parts() else _ROLLED_ONLY + _ROLLED_GROUPS
            names = tuple(name for name in names if name != "ic_ratings" or not self.greed())  # It rates guards.
            yield from because("the sheaf is not rolled", *(f"rules.{name}" for name in names))
        elif not self.rules.advanced_ic:
            names = _ROLLED_OPTIONS if sheaf.rolls_parts() else _ROLLED_OPTIONS + _GROUP_SIZES
            yield from because("it goes with rules.advanced_ic=true", *(f"rules.{name}" for name in names))
        if not sheaf.rolls_parts():
            yield "rules.construct_table", "no Construct is written without its parts"
        if not sheaf.has_unrated_construct():
            yield "rules.construct_rating", "no Construct is written with parts and no rating"

    def _unused_choices(self) -> Unused:
        tactics = self.tactics
        if not (self.decker.karma or self.ruleset_variant.sets("karma")):
            names = [f"tactics.{name}" for name in Tactics.fields if name.startswith("karma")]
            yield from because("the decker has no Karma", *names, "rules.karma_sees_host", "rules.reroll_karma")
        if not self.may_hold_account():
            yield "rules.account_permits", "the decker has no account"
        if not self.openings():
            yield from because("there is no opening operation", "tactics.opening_tries", "tactics.opening_alert")
        if self.visits == 1:
            yield from because("the job allows one visit", "tactics.comes_back", "tactics.break_alert")
        if tactics.relocate == Relocating.NEVER:
            yield "tactics.relocate_odds", "the decker does not use Relocate"
        if tactics.response != Response.FIGHT and not self.duel:
            yield "tactics.fight_mode", "the decker does not fight back"


_GROUP_SIZES: tuple[str, ...] = "rolled_group", "group_ratings"
_ROLLED_GROUPS = *_GROUP_SIZES, "ic_tables", "ic_ratings"
_ROLLED_OPTIONS = "expert_sides", "reactive_options", "proactive_options", "proactive_defenses"
_ROLLED_ONLY = (
    "file_defense",
    "quiet_until_alert",
    "advanced_ic",
    "alert_sides",
    "no_alert_ic",
    "passive_alert_ic",
    "active_alert_ic",
    *_ROLLED_OPTIONS,
)
