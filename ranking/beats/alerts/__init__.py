"""Deciding what is told to whom, and when. `ranking.inbox` delivers it."""
