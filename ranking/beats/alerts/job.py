"""The job that raises alerts and sends them.

Alerts are saved in the transaction that moves the bookmark past their causes, and each is sent in the one that ends its
hold. So a worker may be killed at any moment, and no alert is lost or doubled.
"""

from datetime import timedelta

from django.utils import timezone

from ranking.beats.alerts.arrivals import arrivals_after
from ranking.beats.alerts.beat_index import current_index
from ranking.beats.alerts.detection import alerts_for
from ranking.beats.alerts.marks import MAY_BRING_A_MARK, alerts_for_marks
from ranking.beats.alerts.release import release
from ranking.beats.models import Alert, Beat, Bookmark, HeldAlert
from ranking.news.models import Decision
from ranking.news.stories import writing
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain
from twitrank.posts.models import Post

_KEPT_FOR = timedelta(days=90)


def raise_and_send() -> str:
    bookmark, now = Bookmark.objects.first(), timezone.now()
    if bookmark is None:
        return gettext("Nothing has happened since the site was restored.")
    index, arrivals = current_index(), arrivals_after(bookmark.last_batch)
    decisions = list(Decision.objects.filter(pk__gt=bookmark.last_decision, action__in=MAY_BRING_A_MARK))
    alerts = alerts_for(arrivals.stored_at, index, now) if arrivals.stored_at else []
    alerts += alerts_for_marks(decisions, index, now) if decisions else []
    if arrivals.last_batch != bookmark.last_batch or decisions:
        last_decision = decisions[-1].pk if decisions else bookmark.last_decision
        with writing():
            Bookmark.objects.update(last_batch=arrivals.last_batch, last_decision=last_decision)
            if alerts:
                _save(alerts)
    due_at = release(timezone.now())
    if arrivals.has_more:
        raise RunAgain(timezone.now(), gettext("More posts are waiting."))
    if due_at:
        raise RunAgain(due_at, gettext("Some alerts are held by quiet hours or a cap."))
    return gettext("Raised {alerts}.", alerts=counted(len(alerts), "alert"))


def _save(alerts: list[Alert]) -> None:
    """A beat or a post may have been removed since they were read."""
    beats = (
        Beat.objects.select_for_update(no_key=True).order_by("pk").only("pk").in_bulk({each.beat_id for each in alerts})
    )
    posts = Post.objects.only("pk").in_bulk({alert.post_id for alert in alerts if alert.post_id})
    alerts = [alert for alert in alerts if alert.beat_id in beats]
    for alert in alerts:
        alert.post_id = alert.post_id if alert.post_id in posts else None
    Alert.objects.bulk_create(alerts)
    to_send = (alert for alert in alerts if alert.kind != Alert.Kind.KNOWN)
    HeldAlert.objects.bulk_create(HeldAlert(alert_id=alert.pk, until=alert.raised_at) for alert in to_send)
    Alert.objects.filter(raised_at__lt=timezone.now() - _KEPT_FOR).delete()
