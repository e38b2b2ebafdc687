"""An observer sees a run grow and can stop it, and the final figures never depend on it."""

import json
import re
import threading

import pytest

import simcore
from simcore.engine.choose import best_play
from simcore.support import progress_bar

POOLS = {"pool": [10, 14, 18]}
QUESTIONS = {
    "odds": lambda **how: simcore.odds("ransack", POOLS, rules=["modern", "sr5-book"], trials=70_001, **how),
    "precise odds": lambda **how: simcore.odds("ransack", POOLS, metrics="success,actions", precision="0.4%", **how),
    "best play": lambda **how: simcore.odds("node-search", play="best", trials=20_000, **how),
    "compare": lambda **how: simcore.compare("ransack", vary=POOLS, trials=30_000, **how),
    "solve": lambda **how: simcore.solve("ransack", vary={"pool": "6..20"}, targets="success>=70%", **how),
    "sensitivity": lambda **how: simcore.sensitivity("ransack", trials=20_000, **how),
    "playbook": lambda **how: simcore.playbook("node-search", trials=20_000, **how),
    "tune": lambda **how: simcore.tune("ransack", {"host": "hard"}, targets="success>=95%", trials=20_000, **how),
    "audit": lambda **how: simcore.audit("ransack", trials=5_000, **how),
}
every_question = pytest.mark.parametrize("ask", QUESTIONS.values(), ids=list(QUESTIONS))


@every_question
def test_the_final_figures_do_not_depend_on_the_observer(ask, capfd):
    told = []
    best_play._searches.clear()
    watched = ask(observer=simcore.Observer(told.append, told.append, told.append))
    assert capfd.readouterr() == ("", "")
    best_play._searches.clear()
    assert watched.table.equals(ask().table)
    json.dumps(told, allow_nan=False)
    tasks = [task for each in told if isinstance(each, list) for task in each]
    assert tasks
    assert all(0 <= task["done"] <= task["total"] for task in tasks)


@pytest.mark.parametrize("name", ["odds", "precise odds", "compare"])
def test_every_round_has_every_cell_and_the_last_is_the_answer(name):
    rounds = []
    result = QUESTIONS[name](observer=simcore.Observer(figures=rounds.append))
    assert len(rounds) > 1
    assert rounds[-1]["rows"] == result.as_data()["rows"]
    assert {len(each["rows"]) for each in rounds} == {len(result.table)}
    for cell in zip(*(each["rows"] for each in rounds), strict=True):
        trials = [row["trials"] for row in cell]
        assert 0 < trials[0] <= trials[-1]
        assert trials == sorted(trials)


def test_a_round_is_the_answer_for_that_many_trials():
    rounds = []
    simcore.odds("ransack", POOLS, trials=50_000, observer=simcore.Observer(figures=rounds.append))
    first = rounds[0]["rows"]
    assert first == simcore.odds("ransack", POOLS, trials=first[0]["trials"], method="simulate").as_data()["rows"]


@every_question
def test_an_observer_can_cancel_and_the_next_answer_is_whole(ask):
    observer = simcore.Observer(lambda tasks: observer.cancel() if any(each["done"] for each in tasks) else None)
    before = ask().table
    best_play._searches.clear()
    with pytest.raises(simcore.Cancelled):
        ask(observer=observer)
    assert ask().table.equals(before)


def test_another_thread_can_cancel_a_run_that_would_take_hours():
    begun = threading.Event()
    observer = simcore.Observer(lambda tasks: begun.set())
    threading.Thread(target=lambda: begun.wait() and observer.cancel(), daemon=True).start()
    with pytest.raises(simcore.Cancelled):
        simcore.odds("datasteal", trials=10**9, observer=observer)


def test_a_cancelled_report_or_handout_writes_nothing(tmp_path):
    (study := tmp_path / "study.toml").write_text('[[section]]\nscenario = "ransack"\n')
    for write in (lambda **how: simcore.report(study, **how), simcore.handout):
        observer = simcore.Observer()
        observer.progress = lambda tasks, own=observer: own.cancel()
        with pytest.raises(simcore.Cancelled):
            write(out=tmp_path, observer=observer)
    assert list(tmp_path.iterdir()) == [study]


def test_a_function_is_not_taken_for_an_observer():
    with pytest.raises(simcore.BadInput, match=r"simcore\.Observer\(progress=print\)"):
        simcore.odds("ransack", observer=print)


SEARCHES = {
    "best play": lambda **how: simcore.odds("node-search", play="best", seed=27, **how),
    "shop": lambda **how: simcore.shop("datasteal", rules="modern", **how),
} | {name: QUESTIONS[name] for name in ("solve", "tune", "audit")}


def stopping(stop):
    """An observer that does so once, as soon as there is a best so far."""

    def progress(tasks):
        if any(each["best"] for each in tasks) and not stops:
            stops.append(True)
            stop(observer)

    stops, observer = [], simcore.Observer(progress)
    return observer


def ctrl_c(_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("stop", [simcore.Observer.stop, ctrl_c])
@pytest.mark.parametrize("ask", SEARCHES.values(), ids=list(SEARCHES))
def test_a_stopped_search_gives_its_best_so_far_as_unconfirmed(ask, stop):
    result = ask(observer=stopping(stop))
    assert result.provenance["unconfirmed"]
    for blocks in (result.screen(), result.blocks()):
        assert blocks[0].text.startswith("Unconfirmed, since the search was stopped: ")
    assert any("before the stop" in line for line in result.warning_lines())
    assert (result.table["trials"] <= 5_000).all()


def test_a_stopped_search_has_true_figures_and_is_not_taken_for_a_finished_one():
    stopped = simcore.odds("node-search", play="best", seed=28, observer=stopping(simcore.Observer.stop))
    again = simcore.odds("node-search", stopped.sweeps[0].choices[0], seed=28, trials=5_000)
    assert stopped.table["estimate"].equals(again.table["estimate"])
    whole = simcore.odds("node-search", play="best", seed=28, trials=5_000)
    assert whole.sweeps[0].searched > stopped.sweeps[0].searched == 0
    assert "unconfirmed" not in whole.provenance


def test_a_stopped_tune_keeps_an_earlier_fix(tmp_path):
    QUESTIONS["tune"](out=(file := tmp_path / "fix.toml"))
    before = file.read_text()
    QUESTIONS["tune"](out=file, observer=stopping(simcore.Observer.stop))
    assert file.read_text() == before


def test_with_no_search_a_stop_is_a_cancel():
    with pytest.raises(simcore.Cancelled):
        simcore.odds("ransack", trials=10**9, observer=stopping(simcore.Observer.stop))


def test_a_log_is_told_how_far_a_search_is_and_its_best_so_far(monkeypatch, capsys):
    for name in ("DELAY", "REDRAW_SECONDS", "LOG_SECONDS", "LOG_SHARE"):
        monkeypatch.setattr(progress_bar, name, 0)
    QUESTIONS["tune"]()
    assert re.search(r"s\] Tuning: \d of 6 rounds.*So far: \w+ from \w+ to \w+", capsys.readouterr().err)


@pytest.mark.parametrize("name", ["best play", "shop", "solve", "tune"])
def test_the_chart_of_a_stopped_search_says_so_once(name):
    best_play._searches.clear()
    assert SEARCHES[name](observer=stopping(simcore.Observer.stop)).chart().title.count("Unconfirmed") == 1


def test_a_replay_that_is_stopped_in_its_search_is_cancelled():
    best_play._searches.clear()
    observer = stopping(simcore.Observer.stop)
    with pytest.raises(simcore.Cancelled):
        simcore.replay("node-search", play="best", observer=observer)
    assert simcore.replay("node-search", play="best", observer=observer).trial == 0
