"""Times the whole modern runs beside the same rules on die-by-die dice: python tests/benchmarks/modern.py"""

import die_by_die


def modern():
    print("| scenario | rules | die by die | simcore, 1 core | times faster | 2 cores against 1 |")
    for settings in ({"decker": "street", "host": "average"}, {"decker": "elite", "host": "hard"}):
        die_by_die.compare("datasteal", settings, "rolls", 2_000_000, "modern")
    for settings in ({"decker": "pro"}, {"decker": "street", "pattern": "sector"}):
        die_by_die.compare("host-build", settings, "encounters", 50_000, "modern")


if __name__ == "__main__":
    modern()
