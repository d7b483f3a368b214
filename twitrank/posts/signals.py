from django.dispatch import Signal

# Sent after the commit, with `batch`, when posts were added or rewritten. Receivers only wake a job.
posts_stored = Signal()

# Sent under `StoreState.lock()`, with `keys`, before posts are removed or get other keys, and before it is asked which
# are protected. Receivers lock out whoever writes about these posts without that lock.
posts_changing = Signal()

# Sent inside the transaction, with `keys`, just before posts lose their text or are removed for good.
# Receivers drop whatever they derived from that text.
posts_erased = Signal()
