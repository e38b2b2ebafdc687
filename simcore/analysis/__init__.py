"""Compares, solves, ranks and audits. Sees scenarios only through the engine, and knows none by name."""
