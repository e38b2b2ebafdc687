"""Turns results into sentences, tables, charts and documents. Knows no scenario."""
