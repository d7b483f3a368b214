"""Clients for X, Bluesky and Mastodon, behind the one interface in base.py."""
