from ranking.news.urls import experts

app_name = "news"
urlpatterns = [*experts.urlpatterns]
