from django.urls import path

from twitrank.people.views import account, entry, roster

app_name = "people"
urlpatterns = [
    path("login/", entry.sign_in, name="sign_in"),
    path("logout/", entry.sign_out, name="sign_out"),
    path("welcome/<slug:token>/", entry.welcome, name="welcome"),
    path("join/<slug:token>/", entry.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/preferences/", account.save_preferences, name="save_preferences"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("people/", roster.roster, name="roster"),
    path("people/<int:pk>/", roster.change, name="change"),
    path("people/<int:pk>/password/", roster.reset_password, name="reset_password"),
    path("people/invitations/<int:pk>/withdraw/", roster.withdraw, name="withdraw"),
    path("people/tokens/<int:pk>/revoke/", roster.revoke_token, name="revoke_any_token"),
]
