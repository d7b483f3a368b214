"""From headlines to suggested queries. Pages import `review` alone, since the rest loads dictionaries."""
