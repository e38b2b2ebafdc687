"""A Construct: one icon and one Condition Monitor for several programs, each of which acts for itself."""

from simcore.classic.programs import Menace, kind

CONSTRUCT = kind("Construct", Menace.WHITE)
