"""Speaks the workbench's protocol as its page does, with no browser."""

import json
from base64 import b64encode

from simcore.support.progress import Observer
from simcore.workbench import protocol
from simcore.workbench.address import Address
from simcore.workbench.folder import Folder


class Refused(Exception):
    pass


class Page:
    def __init__(self, root, address, trusted=()):
        self.folder, self.address = Folder(root, trusted), address

    def replies(self, op, **given):
        request = json.loads(json.dumps({"op": op, "address": self.address} | given))
        return [json.loads(line) for line in protocol.replies(self.folder, request, Observer())]

    def call(self, op, **given):
        last = self.replies(op, **given)[-1]
        if "error" in last:
            raise Refused(last["error"]["message"])
        return last["done"]

    def edit(self, op, **given):
        done = self.call(op, **given)
        self.address = done["address"] or self.address
        return done

    def drop(self, name, data):
        return self.edit("drop", name=name, data=b64encode(data).decode())

    def set(self, **values):
        self.address = str(Address.of(self.address).changed(values))
        return self

    def shown(self, held=False):
        """The last of each kind of reply. A card goes by its name, and the controls by their keys."""
        found = {}
        for reply in self.replies("ask", held=held):
            found |= {reply["card"]["name"]: reply["card"]} if "card" in reply else reply
        return found | {"controls": {each["key"]: each for each in found.get("form", {}).get("controls", ())}}

    def sentence(self):
        shown = self.shown()
        assert "error" not in shown, shown["error"]
        return shown["answer"]["text"]

    def estimate(self):
        """The first figure of the odds."""
        return self.shown()["answer"]["figures"]["rows"][0]["cells"][0]["share"]

    def text(self, name):
        return (self.folder.root / name).read_text("utf-8")
