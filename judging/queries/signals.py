from django.dispatch import Signal

# Sent with `query_id` after a query has gained candidates.
candidates_added = Signal()

# Sent with `query` after an edit has changed which posts are its candidates.
query_redrawn = Signal()
