from django.dispatch import Signal

# With `kind`, and `version`, which is None where the live one was withdrawn. It is sent inside the transaction that
# makes the change, so that the change cannot stand without the jobs that follow it.
model_went_live = Signal()
