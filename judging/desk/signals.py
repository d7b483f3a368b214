from django.dispatch import Signal

# Sent with `query_id` once answers have been committed: one from the desk, or many from a file.
grade_saved = Signal()
