from django.urls import path

from twitrank.ops.views.health import health

urlpatterns = [path("health/", health, name="health")]
