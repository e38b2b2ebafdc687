"""Sliders and notebooks."""
