"""Editors' decisions: an append-only log, and all that is derived from it."""
