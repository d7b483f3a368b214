from django.dispatch import Signal

# Sent while some headlines await grouping, after current news has been stored.
news_stored = Signal()
# Sent in the transaction that has removed some headlines.
headlines_removed = Signal()
