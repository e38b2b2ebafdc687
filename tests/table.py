"""A classic run that a test steps through on scripted dice."""

from scripted_dice import ScriptedDice
from support import settings_of

from simcore.classic.actions import high_end, operations
from simcore.classic.combat import attack_ic
from simcore.classic.hooks import ACTS
from simcore.classic.job.tasks import PLAN
from simcore.classic.run.state import Run
from simcore.classic.security import sheaf
from simcore.classic.turns import whole_run
from simcore.classic.turns.survey import next_move
from simcore.dice import Dice


class Quiet(ScriptedDice):
    """Past its script, every roll comes up as low as it can."""

    def draw(self, roll, dice, other, *, label=""):
        return (
            super().draw(roll, dice, other) if self.script else dice * (roll.name == "TOTAL") + (roll.name == "HIGHEST")
        )


class Table:
    """A street decker inside Orange-8/11/15/13/13/15, with no Hacking Pool or Karma unless it is given.

    `ic` is awake from the start; `steps` are the rest of the sheaf. Each method returns the (dice, TN) of its rolls.
    """

    def __init__(self, ic="", *wake, rules="sr3-book", steps="", operations="edit-file", **settings):
        settings = {name.replace("__", "."): value for name, value in settings.items()}
        settings = {"rules.clocks_start": "this-turn", "decker.karma": 0} | settings
        settings = {"hacking_pool": 0, "operations": operations, "host.sheaf": f"0 {ic}; {steps}"} | settings
        self.p, self.run = settings_of("run", settings, rules), Run()
        high_end.switch_on(self.p, self.run.host)
        whole_run.boot_deck(self.p, self.run)
        self.run.deck.online, self.run.progress.task, self.run.deck.account = True, PLAN, self.p.account
        self.run.deck.pool, self.run.deck.karma = self.p.hacking_pool, self.p.decker.karma
        sheaf.sheaf_reacts(self.p, self.run, Quiet(*wake))
        self.ice = self.run.ice[0]

    def decision(self):
        return next_move(self.p, self.run, Dice())

    def move(self):
        """The decision without its subsystem."""
        return self.decision()[:2]

    def play(self, rule, script, *arguments):
        dice = ScriptedDice(*script)
        rule(self.p, self.run, dice, *arguments)
        assert not dice.script, f"unused: {list(dice.script)}"
        return [(count, other) for _, count, other in dice.asked]

    def ic_acts(self, *script, index=0):
        ice = self.run.ice[index]
        return self.play(lambda *given: ACTS(ice.type.kind, *given, ice), script)

    def attacks(self, *script, index=0):
        return self.play(attack_ic, script, index, self.run.deck.pool)

    def performs(self, *script, task=None, subsystem=None):
        task = self.run.progress.task if task is None else task
        subsystem = self.p.job.tasks[task].subsystem if subsystem is None else subsystem
        return self.play(operations.perform, script, task, subsystem, self.run.deck.pool)

    def reacts(self, *script):
        return self.play(sheaf.sheaf_reacts, script)

    def turn_ends(self, *script):
        return self.play(whole_run.end_turn, script)
