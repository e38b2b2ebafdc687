"""Notebooks, and the workbench inside them."""
