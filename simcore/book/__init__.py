"""Experiments: reading them, running them, judging their claims, and writing the report."""
