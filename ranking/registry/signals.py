from django.dispatch import Signal

# Sent after the commit, with `version`.
model_went_live = Signal()
