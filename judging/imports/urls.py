from django.urls import path

from judging.imports import views

app_name = "imports"
urlpatterns = [
    path("imports/", views.imports, name="list"),
    path("imports/posts.csv", views.export, name="export"),
    path("imports/uploads/<int:pk>/", views.preview, name="preview"),
    path("imports/<int:pk>/", views.report, name="report"),
    path("imports/<int:pk>/left-out.csv", views.left_out, name="left_out"),
    path("imports/<int:pk>/undo/", views.undo, name="undo"),
]
