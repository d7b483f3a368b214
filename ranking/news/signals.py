from django.dispatch import Signal

# With `event_ids`, whenever those events' rows have been written: they are new, gained or lost posts, took in other
# events, or were edited. It is sent inside `stories.writing()`, so that the change cannot stand without the job that
# follows it. An event that another took in is in `MergedEvent`.
events_changed = Signal()
