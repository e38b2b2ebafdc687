"""Paydata: what else a ransack turns up, and what it is worth."""

from simcore.engine import Settings, ruling


class PaydataRules(Settings):
    paydata_hits: int = ruling(
        "hits of a full ransack for each file of paydata, in a host that lists none", 1, 100, assumed=True
    )
    paydata_nuyen: int = ruling(
        "what a file with no price of its own is worth, for each point of Host Rating", 0, 100_000, assumed=True
    )
    paydata_copied: bool = ruling("whether unguarded paydata has to be marked and copied, as the job's file does")
