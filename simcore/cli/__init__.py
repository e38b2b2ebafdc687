"""The command line. It parses and prints; the logic is in simcore.api."""
