"""Stand-ins for X, Bluesky and Mastodon on loopback. Each enforces its platform's documented limits and errors."""
