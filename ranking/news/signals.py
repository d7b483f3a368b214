from django.dispatch import Signal

# Sent outside any transaction, once a step's posts are saved and regrouped. It is also sent when nothing was left to
# score, which covers a crash between saving and sending. Receivers only wake a job.
posts_scored = Signal()
