from django.urls import path

from twitrank.ops.views.health import health
from twitrank.ops.views.script_catalog import script_catalog

urlpatterns = [
    path("health/", health, name="health"),
    path("messages/<slug:language>.js", script_catalog, name="script_catalog"),
]
