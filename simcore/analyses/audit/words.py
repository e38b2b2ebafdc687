"""An audit in words: each finding with its evidence, and the command that shows it again."""

from collections import Counter

from simcore.analyses.audit import dominated, walls
from simcore.analyses.audit.findings import (
    BACKFIRE,
    CERTAIN,
    DOMINANT,
    DOMINATED,
    IDLE,
    IMPOSSIBLE,
    MUST_BUY,
    NEVER_BOUGHT,
    Finding,
)
from simcore.analyses.audit.search import AuditSearch
from simcore.analyses.ladders import CLIFF, DEAD
from simcore.both_eras.shopping import price_words
from simcore.engine.stats.intervals import Estimate
from simcore.reporting.blocks import Block, Command, Lead, Note, Prose
from simcore.reporting.digits import capital, difference, figure, joined, settings_text, typed
from simcore.reporting.odds_text import cut_short
from simcore.support.notes import method_and_notes
from simcore.support.plurals import counted

NOUNS = {
    IMPOSSIBLE: "near-impossible task",
    DOMINANT: "dominant strategy",
    MUST_BUY: "must-buy",
    NEVER_BOUGHT: "poor buy",
    DOMINATED: "dominated choice",
    BACKFIRE: "backfiring upgrade",
    DEAD: "dead point",
    IDLE: "idle stat",
    CLIFF: "cliff",
    CERTAIN: "near-certain task",
}


def grouped(findings: list[Finding]) -> list[list[Finding]]:
    """Scenarios share their rules, and so their faults. Each is told once."""
    groups: dict[str, list[Finding]] = {}
    for each in findings:
        rival = each.labels[each.against or 0] if each.kind == DOMINATED else None
        detail = [each.values, rival] if each.kind in (IMPOSSIBLE, CERTAIN, DOMINANT, DOMINATED, MUST_BUY) else []
        fault = repr([each.sweep.ruleset.name, each.kind, each.setting or each.sweep, detail])
        groups.setdefault(fault, []).append(each)
    return list(groups.values())


def summary(audit: AuditSearch) -> str:
    rules = joined(list(dict.fromkeys(survey.sweep.ruleset.name for survey in audit.surveys)))
    counts = Counter(own[0].kind for own in grouped(audit.findings))
    kinds = [counted(count, NOUNS[kind]) for kind, count in counts.items()]
    return f"In {counted(len(audit.surveys), 'scenario')} under {rules}, the audit finds {joined(kinds) or 'no fault'}."


def blocks(audit: AuditSearch) -> list[Block]:
    found: list[Block] = [Lead(summary(audit))]
    several = len({survey.sweep.ruleset.name for survey in audit.surveys}) > 1
    for first, *others in grouped(audit.findings):
        where = first.sweep.scenario.name + (f" under {first.sweep.ruleset.name}" if several else "")
        also = f" Found also in {joined([each.sweep.scenario.name for each in others])}." if others else ""
        found.append(Prose(f"{capital(NOUNS[first.kind])} in {where}. {sentence(first)}{also}"))
        found.append(Command(audit.command(first)))
    method = f"Searched {audit.cells:,} cells around the presets and defaults."
    if audit.played:
        method += (
            f" What looked wrong was confirmed exactly, or on fresh trials with seed {audit.options.seed}, allowing "
            f"for {audit.comparisons:,} comparisons; {audit.played:,} trials in all."
        )
    unseen = ", barring values that no trial showed" if audit.played else ""
    method += (
        f" 'As good as' means within {dominated.TOLERANCE:.0%}{unseen}. Each finding leaves the other choices at "
        "their defaults or, under best play, at the best for its presets. It "
        "weighs no cost that the metrics do not measure, such as a point of Edge. Only purchases have a price, and "
        "they are judged for the question's own decker and host."
    )
    return [*found, *method_and_notes(method, *caveats(audit))]


def caveats(audit: AuditSearch) -> list[Note | str]:
    lines: list[Note | str] = [
        f"{each.sweep.scenario.name}: {line}" for each in audit.surveys for line in cut_short(each.cut_short)
    ]
    lines += dict.fromkeys(note for each in audit.surveys for note in each.sweep.notes)
    if silent := [each.sweep.scenario.name for each in audit.surveys if not each.judged]:
        lines.append(
            f"No metric of {joined(silent)} says which way is better, so choices and upgrades were not judged."
        )
    return lines


def _figure(finding: Finding, evidence: Estimate, at: int) -> str:
    return figure(evidence.value[at], evidence.low[at], evidence.high[at], finding.measure.is_probability)


def sentence(finding: Finding) -> str:
    name, path, ours = finding.measure.name, finding.setting, _figure(finding, finding.evidence, finding.at)
    others = {setting: value for setting, value in finding.situation.items() if setting != path}
    where = f" with {settings_text(others)}" if others else ""
    if finding.against is None:
        subject = f"With {path}={typed(finding.values)}, {name}" if path else capital(name)
        text = f"{subject} is {ours}{where}, all else at its default."
        if finding.kind == CERTAIN:
            text = f"{subject} is over {1 - walls.NEAR:.0%} for every preset: at worst {ours},{where}."
        elif finding.situations > 1:
            text = f"{subject} is under {walls.NEAR:.0%} for {finding.shown_in} of {finding.situations} presets, "
            text += f"and at best {ours},{where}."
        if finding.best_help:
            text += f" {settings_text(finding.best_help[0])} lifts that to {_figure(finding, finding.best_help[1], 0)}."
        return text
    before, after = typed(finding.labels[finding.against]), typed(finding.labels[finding.at])
    theirs = _figure(finding, finding.evidence, finding.against)
    among = f"the {finding.situations} situations tried" if finding.situations > 1 else "the default situation"
    if finding.errand:
        size = difference(finding.difference, finding.error, finding.measure.is_in_points, not finding.trials)
        purse, wares = price_words(finding.errand.purse), joined(finding.values, 99, last="or")
        if finding.kind == MUST_BUY:
            text = f"For {purse}, every good basket found holds {wares}."
            return f"{text} The best has {name} at {ours}, and the best without it at {theirs}: {size}."
        text = f"For {purse} or less, no good basket found holds {wares}, though the job can use each."
        return f"{text} The best of those alone, {after}, takes {name} from {theirs} to {ours}: {size}."
    if finding.kind == DOMINANT:
        size = difference(finding.difference, finding.error, finding.measure.is_in_points, not finding.trials)
        pairings = f" in {finding.shown_in} of the {finding.situations} pairings where it gains"
        ordinary = _figure(finding, finding.evidence, 0)
        text = f"{path}={typed(finding.values)} is most of what the best play found gains over ordinary play"
        text += f"{pairings if finding.situations > 1 else ''}. It takes {name} from {theirs} to {ours}{where}: {size}."
        return text if ordinary == theirs else f"{text} Ordinary play has {ordinary}."
    if finding.kind == DOMINATED:
        losers = joined([typed(value) for value in finding.values], 12)
        return (
            f"{path}={before} is as good as {losers} on every metric in {among}"
            f"{f' ({finding.trials:,} paired trials each)' if finding.trials else ''}, "
            f"and better on some: {name} is {theirs} against {ours} for {after}{where}."
        )
    proof = f"in any of {finding.trials:,} paired trials" if finding.trials else "at all"
    if finding.kind == IDLE:
        return f"{path} from {before} to {after} changes no metric {proof}, in {among}."
    more = [
        f"{value + (finding.at < finding.against)} to {value + (finding.at > finding.against)}"
        for value in finding.values
        if value != finding.labels[min(finding.at, finding.against)]
    ]
    also = f" Likewise {joined(more)}." if more else ""
    if finding.kind == DEAD:
        return f"{path} from {before} to {after} changes no metric {proof}{where}: {name} stays at {ours}.{also}"
    size = difference(finding.difference, finding.error, finding.measure.is_probability, not finding.trials)
    why = "does far more than the steps around it. It" if finding.kind == CLIFF else "is meant to help, but"
    return f"{path} from {before} to {after} {why} takes {name} from {theirs} to {ours}{where}: {size}.{also}"
