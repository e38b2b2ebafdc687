"""Paydata: what else a ransack turns up, and what it is worth."""

from simcore.engine import Settings, ruling


class PaydataRules(Settings):
    paydata_files_percent: int = ruling(
        "files of paydata in a host that lists none, in percent of its rating", 1, 1000, assumed=True
    )
    paydata_nuyen: int = ruling(
        "what a file with no price of its own is worth, for each point of Host Rating", 0, 100_000, assumed=True
    )
    paydata_copied: bool = ruling("whether unguarded paydata has to be marked and copied, as the job's file does")
