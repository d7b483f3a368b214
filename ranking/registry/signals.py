from django.dispatch import Signal

# Both are sent inside the transaction that makes the change, so that it cannot stand without the jobs that follow it.

# With `version`. A receiver refuses it by raising UserError.
model_going_live = Signal()
# With `kind`, and `version`, which is None where the live one was withdrawn.
model_went_live = Signal()
