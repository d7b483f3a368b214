from django.dispatch import Signal

# The last step of a restore, inside its transaction: for what must hold even of an older site.
rows_restored = Signal()
