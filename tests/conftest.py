import pytest
from hypothesis import HealthCheck, settings

from simcore.engine.choose import best_play

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def search_effort(request, monkeypatch):
    """Most tests need only some best play. One that judges the search, or matches a command's, is `full_search`."""
    if not request.node.get_closest_marker("full_search"):
        monkeypatch.setattr(best_play, "SEARCH_TRIALS", 100_000)


LONGEST = "workbench_in_a_browser", "every_scenario", "variants", "formulas", "settings_matter", "moments", "shop"


def pytest_collection_modifyitems(items):
    """The longest files go first, or one worker would finish the last of them alone."""
    places = {f"test_{name}": place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda each: places.get(each.path.stem, len(places)))
