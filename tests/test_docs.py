"""The manual: its examples run, its links lead somewhere, and its reference matches the declarations.

A page's fenced examples run in order, in a folder that starts as `simcore init` leaves it. A block that is a file is
saved under the name after its language (```toml mine.toml), or else under the starter's name for its kind.
"""

import re
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt
from support import estimates

import simcore
from simcore import manual
from simcore.cli.main import cli
from simcore.engine.declare.ruleset import built_in_names
from simcore.engine.run import options, runner

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TRIALS, USUAL_TRIALS = 2000, options.DEFAULT_TRIALS
PARSED_ONLY = re.compile(r"simcore ((lab|app|publish)\b|report( --|$))")
"""Servers, a published page and the bundled book. All have tests of their own."""
CHECKED_ONLY = re.compile(r"simcore audit --rules \S+$")
"""Far too long to play. It stops at its first trial, by when all its input has been checked."""

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class ReadyToPlay(Exception):
    pass


def tokens(page, *kinds):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ())) if token.type in kinds]


def parse(words):
    command = cli
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        _, command, words = command.resolve_command(click.Context(command), words)
    with suppress(click.exceptions.Exit):
        command.make_context("simcore", words)


def run_command(line, monkeypatch):
    words = shlex.split(line)
    if words[:1] != ["simcore"]:  # Setting up, which CI does for real.
        return
    if PARSED_ONLY.match(text := " ".join(words)):
        parse(words[1:])
    elif CHECKED_ONLY.match(text):

        def stop(*_, **__):
            raise ReadyToPlay

        with monkeypatch.context() as patch:
            patch.setattr(runner.Runner, "__init__", stop)
            with pytest.raises(ReadyToPlay):
                cli.main(words[1:], standalone_mode=False)
    else:
        with monkeypatch.context() as patch:
            if words[1] == "replay":  # A search stops at its first find, which may be a rare trial.
                patch.setattr(options, "DEFAULT_TRIALS", USUAL_TRIALS)
            assert not cli.main(words[1:], standalone_mode=False), line


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def use_toml(name, text):
    data = tomllib.loads(text)
    if "section" in data:
        assert simcore.report(saved(name or "study.toml", text), trials=TRIALS).stat().st_size
    elif data.get("base") in built_in_names():
        assert len(simcore.describe("datasteal", rules=saved(name or "my-rules.toml", text)))
    else:
        assert simcore.replay("datasteal", {"decker": saved(name or "decker.toml", text)}).lines


@pytest.mark.parametrize("page", [page for page in PAGES if tokens(page, "fence")], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options, "DEFAULT_TRIALS", TRIALS)
    monkeypatch.setattr(options.Options, "by_default", lambda self, trials: self)
    simcore.init(tmp_path)
    names = {}
    for block in tokens(page, "fence"):
        (language, _, name), text = block.info.partition(" "), block.content
        print(f"{page.name}, line {block.map[0] + 1}:\n{text}")
        if language == "sh":
            for line in text.splitlines():
                run_command(line, monkeypatch)
        elif language == "python" and "@scenario" in text:
            assert simcore.replay(saved(name or "my_rule.py", text)).lines
        elif language == "python" and name:
            assert len(simcore.describe("datasteal", rules=saved(name, text)))
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "toml":
            use_toml(name, text)
        elif language == "markdown":
            assert "details" not in simcore.show_decker(saved(name, text)).idle
        elif language == "text":
            card = simcore.show_host(saved(name or "my-host.txt", text)).as_dict()
            assert card.get("sheaf") or card["ic"] != "rolled"
        else:
            assert language in ("console", "powershell"), "Use sh, python, toml, text (a host) or markdown (a sheet)."


def transcripts():
    """Output is shown in a console block, after its command and a '> '. A line of '...' stands for what is left out."""
    for page in PAGES:
        for block in tokens(page, "fence"):
            for each in re.split(r"^> simcore ", block.content, flags=re.MULTILINE)[1:] * (block.info == "console"):
                command, _, output = each.partition("\n")
                yield pytest.param(command, output, id=f"{page.name}-{command.split()[0]}")


@pytest.mark.slow
@pytest.mark.full_search
@pytest.mark.parametrize(("command", "output"), list(transcripts()))
def test_the_output_shown_is_what_is_printed(command, output, capsys):
    cli.main(shlex.split(command), standalone_mode=False)
    printed = " ".join(capsys.readouterr().out.replace("─", "").split())
    for part in output.split("...\n"):
        assert " ".join(part.split()) in printed


def test_the_manuals_adventure_has_the_odds_that_it_gives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/adventures.md"
    blocks = tokens(page, "fence")
    for block in blocks:
        if name := block.info.partition(" ")[2]:
            saved(name, block.content)
    (command,) = [line for block in blocks for line in block.content.splitlines() if line.startswith("simcore handout")]
    settings = dict(word.split("=") for word in command.split()[2:])
    told = re.search(
        r"about (\d+)% of runs.*success is (\d+)% and deaths ([\d.]+)%", page.read_text("utf-8"), re.DOTALL
    )
    (before,) = estimates("datasteal", {"host": settings["host"]}, metrics="success", trials=50_000).values()
    success, dead = estimates("datasteal", settings, metrics=["success", "dead"], trials=50_000).values()
    # Rounding, and 5 standard errors.
    assert (before, success) == pytest.approx((int(told[1]) / 100, int(told[2]) / 100), abs=0.016)
    assert dead == pytest.approx(float(told[3]) / 100, abs=0.0025)


@every_page
def test_commands_in_the_prose_exist(page):
    for code in tokens(page, "code_inline"):
        if code.content.startswith("simcore ") and code.content != "simcore result":  # A saved result's mark.
            with suppress(click.MissingParameter):  # The prose may name a command alone.
                parse(shlex.split(code.content)[1:])


def portable(command):
    """Whether cmd, Windows PowerShell, zsh and bash all pass on its words as they stand."""
    unquoted = re.sub(r'"(?:[^"$`!]|!=)*"', "quoted", command)
    return all(re.fullmatch(r"(?![,=])[\w./:=+,%-]+(?<!,)|\.venv\\Scripts\\\w+", word) for word in unquoted.split())


def steps_of(line):
    """Setting up is one line for each system. cmd runs that of Windows, since PowerShell 5 has no &&."""
    if windows := re.fullmatch(r'cmd /c "(py -m venv [^"]*)"', line):
        return windows[1].replace(".[test]", '".[test]"').split(" && ")
    return line.split(" && ") if line.startswith("python3 -m venv") else [line]


@every_page
def test_commands_work_in_every_shell(page):
    fenced = [block.content for block in tokens(page, "fence") if block.info in ("sh", "powershell")]
    inline = [code.content for code in tokens(page, "code_inline")]
    commands = [part for line in "".join(fenced).splitlines() for part in steps_of(line)]
    commands += [each for each in inline if re.match(r"(simcore|python3?|py|pip|pytest|--[a-z-]+) ", each)]
    assert [each for each in commands if not portable(each)] == []


@pytest.mark.parametrize(
    "command",
    ["a && b", "a # why", "a x>=5", "a 'b c'", "a .[lab]", "a b, c", "a ,b", 'a "$b"', "a \\", "a b;c", "a *"],
)
def test_the_shell_check_sees_what_some_shell_would_misread(command):
    assert not portable(command)


def test_the_readme_gives_windows_the_same_steps():
    unix, windows, *_ = (block.content for block in tokens(ROOT / "README.md", "fence") if block.info != "console")
    unix = unix.replace("python3", "py").replace(".venv/bin/", ".venv\\Scripts\\")
    assert list(map(steps_of, windows.splitlines())) == [line.split(" && ") for line in unix.splitlines()]


@every_page
def test_links_lead_somewhere(page):
    for link in tokens(page, "link_open", "image"):
        file, _, anchor = (link.attrGet("href") or link.attrGet("src")).partition("#")
        if "://" not in file:
            target = page.parent / (file or page.name)
            assert target.exists(), file
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_reference_matches_the_declarations():
    for name, text in manual.pages().items():
        current = (ROOT / "docs" / name).read_text(encoding="utf-8") == text
        assert current, f"docs/{name} is out of date. Run: python -m simcore.manual docs"


def test_the_reference_states_a_ruling_once_with_every_rulesets_value():
    lines = (ROOT / "docs/rulings.md").read_text(encoding="utf-8").splitlines()
    assert "| ruling | modern | sr5-book | values | meaning |" in lines
    (row,) = [line for line in lines if line.startswith("| `limits` |")]
    assert row.startswith("| `limits` | off | on | off, on |")


def test_describe_summarises_tables_unless_asked_for_all(capsys):
    cli.main(["describe", "host-build"], standalone_mode=False)
    brief = capsys.readouterr().out
    cli.main(["describe", "host-build", "--all"], standalone_mode=False)
    whole = capsys.readouterr().out
    assert all(text in brief for text in ("rules.candidates.*", "rules.search_hours", "decker.logic", "--all"))
    assert "rules.candidates.pure.hits" not in brief
    assert all(name in whole for name in simcore.describe("host-build")["name"])
