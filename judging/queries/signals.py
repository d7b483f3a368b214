from django.dispatch import Signal

# Sent with `query_id` after a query has gained candidates.
candidates_added = Signal()
