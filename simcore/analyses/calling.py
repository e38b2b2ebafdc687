"""Runs a request as users call it: the result remembers the request and its files, so that it can be saved."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from simcore.analyses.catalog import plan
from simcore.analyses.declaring import Request
from simcore.engine.run import journal
from simcore.engine.run.options import Options, options
from simcore.house_rules.loading import explained
from simcore.house_rules.rulesets import trusted_by, trusting
from simcore.request.ahead import compiled_ahead, noting_sweeps
from simcore.request.arguments import Running, Trust
from simcore.saved.packing import Pack, plain, replacing, with_text
from simcore.saved.recipe import Recipe
from simcore.support.files import seen, watching
from simcore.support.progress import notice, observed, unless_stopped

STOPPED_TRIALS = 5_000


@cache
def function_of(analysis: type[Request]) -> Callable[..., Any]:
    """The analysis as a Python function, such as `simcore.odds`."""
    defaults, keyword = inspect.signature(options).parameters, inspect.Parameter.KEYWORD_ONLY
    how = [
        inspect.Parameter(name, keyword, default=defaults[name].default, annotation=Running.__annotations__[name])
        for name in analysis.running
    ]
    trust = inspect.Parameter("trust", keyword, default=None, annotation=Trust)
    signature = inspect.Signature([*inspect.signature(analysis).parameters.values(), *how, trust])

    def call(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        running: Any = {name: given.pop(name) for name in analysis.running if name in given}
        given = plain(given)
        with trusting(trusted_by(given.get("rules"), given.pop("trust", None))), watching():
            return recorded(analysis, given, running, Path())

    call.__name__ = call.__qualname__ = analysis.name()
    call.__module__, call.__doc__, vars(call)["__signature__"] = "simcore", analysis.__doc__, signature
    return call


@explained()
@journal.resumable()
def recorded(analysis: type[Request], arguments: dict[str, Any], running: Any, folder: Path) -> Any:
    """Runs a request whose files are in `folder`, while they are being watched."""
    how = options(**running)
    with observed(how.observer):
        with noting_sweeps() as sweeps:
            run = plan(request := analysis(**arguments), folder)
        if seen().retold:  # It runs as it will be stored, so that no table or chart can show a remark.
            arguments, as_typed = with_text(arguments, replacing(seen().retold)), sweeps
            with noting_sweeps() as sweeps:
                run = plan(analysis(**arguments), folder)
            for typed, sweep in zip(as_typed, sweeps, strict=True):
                told = [note.discreet() for note in sweep.notes]
                sweep.notes += [note for note in typed.notes if note.public and note.discreet() not in told]
        request.check_running(running)
        with compiled_ahead((each, how) for each in sweeps):
            result = unless_stopped(partial(run, how), partial(_wound_up, run, how) if analysis.charts else None)
    if analysis.charts:
        pack = Pack(analysis.stored(arguments), folder, seen())
        result.recipe, result.renamed = Recipe.of(analysis.name(), pack, running), pack.renamed
    return result


def _wound_up(run: Callable[[Options], Any], how: Options) -> Any:
    """What the searches had found, played on just enough fresh trials to show what it is."""
    notice("Stopped. Playing the best so far.")
    result = run(replace(how, trials=min(how.trials, STOPPED_TRIALS), precision=None, trials_given=True))
    result.is_unconfirmed, result.provenance["unconfirmed"] = True, True
    journal.keep()
    return result
