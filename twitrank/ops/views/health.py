from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from twitrank.core.failures import DamagedDatabase, is_damage
from twitrank.jobs.models import QUICK, Job
from twitrank.ops.integrity import monitor
from twitrank.people.access import anyone

_LATE = timedelta(minutes=5)


@anyone
def health(request: HttpRequest) -> HttpResponse:
    """503 only without a sound database: grading and reading need neither Redis nor workers."""
    if damage := monitor.damage():
        return _damaged(damage)
    try:
        late = Job.objects.filter(queue=QUICK, next_run_at__lt=timezone.now() - _LATE).exists()
    except Error as error:
        if is_damage(error):
            return _damaged(str(error))
        return JsonResponse({"status": "down", "database": "down"}, status=503)
    parts = {"database": "ok", "jobs": "late" if late else "ok"}
    if settings.REDIS_URL:
        from twitrank.jobs.delivery import redis_answers  # RQ is loaded only where it is used

        parts["redis"] = "ok" if redis_answers() else "down"
    return JsonResponse({"status": "ok" if set(parts.values()) == {"ok"} else "degraded"} | parts)


def _damaged(sign: str) -> HttpResponse:
    return JsonResponse({"status": "down", "database": "damaged", "cause": str(DamagedDatabase(sign))}, status=503)
