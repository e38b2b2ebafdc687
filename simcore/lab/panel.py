"""The workbench as a notebook's widget. It only carries messages: the page and the answers are the workbench's."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Unicode

from simcore.support.errors import BadInput
from simcore.support.progress import Observer
from simcore.workbench import page, protocol
from simcore.workbench.address import Address
from simcore.workbench.asking.cards import result_of
from simcore.workbench.folder import Folder
from simcore.workbench.situation import Situation


class Panel(AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    address = Unicode().tag(sync=True)
    """The question as it stands."""

    def __init__(self, folder: Folder, address: Address) -> None:
        super().__init__(address=str(address))
        self._folder, self._under_way = folder, dict[str, Observer]()
        self.on_msg(self._heard)

    @property
    def result(self) -> Any:
        """The odds for the settings as they stand, or None if they cannot be run."""
        try:
            with self._folder.in_use():
                situation = Situation(address := Address.of(self.address).seen_as("odds"), self._folder)
                return result_of(self._folder, address.changed({"metrics": situation.headline}))
        except BadInput:
            return None

    def _heard(self, _: object, message: dict[str, Any], __: object) -> None:
        def reply(line: str | None) -> None:
            self.send({"id": message["id"], "line": line})
            if line is None:
                self._under_way.pop(message["id"], None)

        if "page" in message:
            self.send(
                {"page": page.html("notebook", {name: page.as_link(own) for name, own in page.scripts().items()})}
            )
        elif "address" in message:
            self.address = message["address"]
        elif "request" in message:
            self._under_way[message["id"]] = protocol.on_a_thread(self._folder, message["request"], reply)
        elif observer := self._under_way.get(message.get("cancel", "")):
            observer.cancel()
