"""An audit in words: each finding with its evidence, and the command that shows it again."""

from collections import Counter

from simcore.analysis import audit_walls
from simcore.analysis.audit import Audit
from simcore.analysis.findings import BACKFIRE, CERTAIN, DOMINATED, IDLE, IMPOSSIBLE, Finding
from simcore.analysis.sensitivity import CLIFF, DEAD
from simcore.engine.intervals import Estimate
from simcore.reporting.blocks import Block, Command, Lead, Note, Prose
from simcore.reporting.digits import capital, counted, difference, figure, joined, settings_text, typed
from simcore.reporting.odds_text import cut_short

NOUNS = {
    IMPOSSIBLE: "near-impossible task",
    DOMINATED: "dominated choice",
    BACKFIRE: "backfiring upgrade",
    DEAD: "dead point",
    IDLE: "idle stat",
    CLIFF: "cliff",
    CERTAIN: "near-certain task",
}


def summary(audit: Audit) -> str:
    rules = joined(list(dict.fromkeys(survey.sweep.ruleset.name for survey in audit.surveys)))
    kinds = [counted(count, NOUNS[kind]) for kind, count in Counter(each.kind for each in audit.findings).items()]
    return f"In {counted(len(audit.surveys), 'scenario')} under {rules}, the audit finds {joined(kinds) or 'no fault'}."


def blocks(audit: Audit) -> list[Block]:
    found: list[Block] = [Lead(summary(audit))]
    several = len({survey.sweep.ruleset.name for survey in audit.surveys}) > 1
    for each in audit.findings:
        where = each.sweep.scenario.name + f" under {each.sweep.ruleset.name}" * several
        found += [Prose(f"{capital(NOUNS[each.kind])} in {where}. {sentence(each)}"), Command(audit.command(each))]
    method = f"Searched {audit.cells:,} cells around the presets and defaults."
    if audit.played:
        method += (
            f" What looked wrong was confirmed exactly, or on fresh trials with seed {audit.options.seed}, allowing "
            f"for {audit.comparisons:,} comparisons; {audit.played:,} trials in all."
        )
    method += " A cost that no metric measures, such as a point of Edge or a price, is not weighed."
    return [*found, Note(method), *map(Note, warning_lines(audit))]


def warning_lines(audit: Audit) -> list[str]:
    lines = [f"{each.sweep.scenario.name}: {line}" for each in audit.surveys for line in cut_short(each.cut_short)]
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
        subject = f"With {path}={typed(finding.values[0])}, {name}" if path else capital(name)
        bound = f"under {audit_walls.NEAR:.0%}" if finding.kind == IMPOSSIBLE else f"over {1 - audit_walls.NEAR:.0%}"
        text = f"{subject} is {ours}{where}, all else at its default."
        if finding.situations > 1:
            extreme = "best" if finding.kind == IMPOSSIBLE else "worst"
            text = f"{subject} is {bound} for all {finding.situations} presets: at {extreme} {ours},{where}."
        if finding.relief:
            text += f" {settings_text(finding.relief[0])} lifts that to {_figure(finding, finding.relief[1], 0)}."
        return text
    before, after = typed(finding.labels[finding.against]), typed(finding.labels[finding.at])
    theirs = _figure(finding, finding.evidence, finding.against)
    among = f"all {finding.situations} situations tried" if finding.situations > 1 else "the default situation"
    if finding.kind == DOMINATED:
        losers = joined([typed(value) for value in finding.values], 12)
        return (
            f"{path}={before} is as good as {losers} on every metric in {among}, "
            f"and better on some: {name} is {theirs} against {ours} for {after}{where}."
        )
    proof = f"in any of {finding.trials:,} paired trials" if finding.trials else "at all"
    if finding.kind == IDLE:
        return f"{path} from {before} to {after} changes no metric {proof}, nor does it matter in {among}."
    more = [
        f"{value} to {value + 1}"
        for value in finding.values
        if value != finding.labels[min(finding.at, finding.against)]
    ]
    also = f" Likewise {joined(more)}." if more else ""
    if finding.kind == DEAD:
        return f"{path} from {before} to {after} changes no metric {proof}{where}: {name} stays at {ours}.{also}"
    size = difference(finding.difference, finding.error, finding.measure.is_probability)
    why = (
        "is meant to help, but takes"
        if finding.kind == BACKFIRE
        else "does far more than the steps around it. It takes"
    )
    return f"{path} from {before} to {after} {why} {name} from {theirs} to {ours}{where}: {size}.{also}"
