from django.urls import path, register_converter
from django.urls.converters import StringConverter

from judging.sources.views import accounts, connections, queries
from twitrank.platforms.registry import APIS


class PlatformConverter(StringConverter):
    regex = "|".join(APIS)


register_converter(PlatformConverter, "platform")

app_name = "sources"
urlpatterns = [
    path("sources/", connections.overview, name="overview"),
    path("sources/<platform:platform>/budget/", connections.set_budget, name="budget"),
    path("sources/<platform:platform>/connect/", connections.connect, name="connect"),
    path("sources/<platform:platform>/test/", connections.test, name="test"),
    path("sources/<platform:platform>/experts/", connections.follow_experts, name="follow_experts"),
    path("sources/<platform:platform>/recheck/", connections.recheck, name="recheck"),
    path("sources/accounts/", accounts.account_list, name="accounts"),
    path("sources/accounts/<int:pk>/", accounts.follow, name="follow_account"),
    path("sources/queries/<int:pk>/", queries.results, name="results"),
    path("sources/queries/<int:pk>/fetch/", queries.fetch, name="fetch"),
    path("sources/queries/<int:pk>/stop/", queries.stop, name="stop"),
]
