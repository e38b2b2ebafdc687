"""The workbench in a real JupyterLab, driven by typing and pasting."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from browser import figures_in
from playwright.sync_api import expect, sync_playwright

import simcore
from simcore.lab.jupyter import PANEL_TRIALS

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

PATIENCE = 120
"""In seconds, for a busy machine."""
CELLS = (
    'import simcore\npanel = simcore.explore("datasteal", {"detection_factor": 8}, controls="host.access")\npanel',
    'print("Result", panel.result.table["estimate"][0])',
)
STAT_LINE = "Orange-8/11/12/12/12/12"
SHEET = "Wren\nbase: street\nComputer 8"


@pytest.fixture
def address(tmp_path):
    """Of a notebook in a `simcore lab` of this test's own, on loopback and with none of the user's settings."""
    folder, token = tmp_path / "mine", secrets.token_hex()
    folder.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel), folder / "a.ipynb"
    )
    own = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    own |= {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_TOKEN": token}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with (tmp_path / "log").open("w") as log:
        command = [sys.executable, "-m", "simcore", "lab", *options, str(folder)]
        server = subprocess.Popen(command, env=os.environ | own, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None, (tmp_path / "log").read_text()
            assert time.monotonic() < deadline
            time.sleep(0.1)
        port = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_bytes())["port"]
        yield f"http://127.0.0.1:{port}/doc/tree/a.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1400, "height": 950}, permissions=["clipboard-read", "clipboard-write"]
        )
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        yield page


def test_typing_and_pasting_give_what_odds_gives_and_are_kept(page, tmp_path, monkeypatch):
    def agrees(**settings):
        odds = simcore.odds("datasteal", settings, trials=PANEL_TRIALS)
        expect(answer).to_contain_text(figures_in(odds.blocks()[0].text)[0], timeout=1000 * PATIENCE)
        expect(answer).to_have_attribute("aria-busy", "false", timeout=1000 * PATIENCE)
        seen.append(answer.inner_text())
        return odds.table["estimate"][0]

    monkeypatch.chdir(tmp_path / "mine")
    panel = page.frame_locator(".jp-OutputArea iframe")
    answer, seen = panel.get_by_role("status"), []
    agrees(detection_factor=8)
    expect(panel.locator(".plot .scatterlayer .point").first).to_be_visible()

    panel.get_by_role("button", name="Paste your own host").click()
    page.keyboard.type(f"{STAT_LINE}\n")
    agrees(detection_factor=8, host=STAT_LINE)
    expect(panel.get_by_role("textbox", name="Access")).to_have_value("11")

    panel.get_by_label("Host", exact=True).select_option("hard")
    agrees(detection_factor=8, host="hard")
    assert (tmp_path / "mine/hosts/orange-8.txt").read_text().strip() == STAT_LINE

    page.evaluate("text => navigator.clipboard.writeText(text)", SHEET)
    panel.get_by_role("button", name="Paste your own decker").click()
    page.keyboard.press("ControlOrMeta+v")
    expect(panel.locator(".lines .mark")).to_have_count(3, timeout=1000 * PATIENCE)
    last = agrees(detection_factor=8, host="hard", decker="deckers/wren.txt")
    assert len(set(seen)) == len(seen), "Each step must change the answer, or it shows nothing."

    page.locator(".jp-Cell .cm-content").nth(1).click()
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text(f"Result {last}")).to_be_visible(timeout=1000 * PATIENCE)
