from django.urls import path

from ranking.inbox.views import destinations, entries

app_name = "inbox"
urlpatterns = [
    path("inbox/", entries.inbox, name="page"),
    path("inbox/status/", entries.status, name="status"),
    path("inbox/read/", entries.mark_read, name="read"),
    path("inbox/<int:entry_id>/", entries.open_entry, name="open"),
    path("destinations/", destinations.destinations, name="destinations"),
    path("destinations/<int:destination_id>/", destinations.destination_page, name="destination"),
    path("destinations/<int:destination_id>/address/", destinations.change_address, name="address"),
    path("destinations/<int:destination_id>/test/", destinations.test, name="test"),
    path("destinations/<int:destination_id>/resend/", destinations.resend, name="resend"),
    path("destinations/<int:destination_id>/remove/", destinations.remove, name="remove"),
]
