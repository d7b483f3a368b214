"""From headlines to suggested queries. Only jobs import `grouping` and `wording`, which load dictionaries."""
