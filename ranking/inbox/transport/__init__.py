"""Hands one message to one service. Apprise builds the requests, and the connections are TwitRank's own."""
