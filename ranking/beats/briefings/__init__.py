"""Briefings: some events in a chosen order, with their sources and marks."""
