from django.dispatch import Signal

# A web process is about to take its first request. Receivers load what that reader would otherwise wait for.
web_starting = Signal()
