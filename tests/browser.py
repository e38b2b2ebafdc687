"""Drives the workbench as a designer would, served or published, and checks it against the command line."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from base64 import b64decode
from contextlib import chdir, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from click.testing import CliRunner
from playwright.sync_api import expect

from simcore.cli.main import cli

CHROMIUM = shutil.which("chromium")
PATIENCE = 180_000
"""In milliseconds, for a busy machine with nothing compiled."""
expect.set_options(timeout=PATIENCE)


@contextmanager
def serving(folder, *options):
    """Yields the address of a `simcore app` of the test's own."""
    command = [sys.executable, "-m", "simcore", "app", str(folder), "--no-browser", *(options or ("--port", "0"))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def figures_in(text):
    return re.findall(r"[0-9][0-9,.]*%", text)


class Bench:
    """`folder` is that of a served one."""

    def __init__(self, context, address, folder=None):
        self.address, self.folder, self.errors = address, folder, []
        self._scratch = TemporaryDirectory()
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.status = self.page.get_by_role("status")
        context.on("close", lambda _: self._scratch.cleanup())

    def open(self, question=""):
        self.page.goto(self.address + question)
        return self.sentence()

    def sentence(self):
        """Once it is as sharp as it will get."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.status).to_have_attribute("aria-busy", "false")
        return self.status.inner_text()

    def button(self, name, **how):
        return self.page.get_by_role("button", name=name, **{"exact": True} | how)

    def press(self, *names):
        for name in names:
            self.button(name).first.click()
            sentence = self.sentence()
        return sentence

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def pick(self, label, choice):
        self.control(label).select_option(label=choice)
        return self.sentence()

    def type(self, label, text):
        self.control(label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        for part in re.split("(\t)", text):
            self.page.keyboard.press("Tab") if part == "\t" else self.page.keyboard.type(part)
        return self.sentence()

    def paste(self, label, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.control(label).click()
        self.page.keyboard.press("ControlOrMeta+v")
        return self.sentence()

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).first.click()
        path = Path(mkdtemp(dir=self._scratch.name), download.value.suggested_filename)
        download.value.save_as(path)
        return path

    def call(self, op, **given):
        return self.page.evaluate(
            "async ([op, given]) => (await import('workbench/asking.js')).call(op, given)", [op, given]
        )

    def files(self):
        """The folder; or for a published page, a folder with what it exports."""
        if self.folder:
            return self.folder
        folder = Path(mkdtemp(dir=self._scratch.name))
        zipfile.ZipFile(BytesIO(b64decode(self.call("export")["data"]))).extractall(folder)
        return folder

    def text_of(self, name):
        return (self.files() / name).read_text(encoding="utf-8")

    def in_a_terminal(self, command):
        with chdir(self.files()):
            run = CliRunner().invoke(cli, shlex.split(command)[1:], catch_exceptions=False)
        return run.stdout

    def agrees_with(self, command):
        """The sentence has the figures of the command's, which starts its answer."""
        ours = figures_in(self.sentence())
        assert ours
        assert ours == figures_in(self.in_a_terminal(command))[: len(ours)]
        return self.sentence()

    def command(self, card=-1):
        self.button("Command").nth(card).click()
        text = self.control("The same as a command").inner_text()
        self.button("Command").nth(card).click()
        return text
