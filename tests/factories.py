from datetime import UTC, datetime, timedelta
from itertools import count

from django.test import Client

from twitrank.people.models import Role, User
from twitrank.platforms.records import PostRecord
from twitrank.posts.models import Post
from twitrank.posts.store import store

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
PASSWORD = "a long test password"
_ids, _seconds = count(1), count(1)


def restart_clock():
    """So that the times of a test's posts do not depend on the tests before it."""
    global _seconds
    _seconds = count(1)


def make_user(name, role=Role.EDITOR):
    user = User(username=name, role=role)
    user.set_password(PASSWORD)
    user.save()
    return user


def signed_in(user):
    client = Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def make_record(text="The river has flooded the old town", **fields):
    """Each is a second newer than the one before, unless it is given a time."""
    created_at = NOON + timedelta(seconds=next(_seconds))
    defaults = {"id": str(next(_ids)), "platform": "x", "created_at": created_at, "author": "witness"}
    return PostRecord(text=text, **defaults | fields)


def make_posts(*texts, **fields):
    keys = store([make_record(text, **fields) for text in texts]).keys
    posts = Post.objects.select_related("account").in_bulk(keys)
    return [posts[key] for key in keys]


def make_post(text="The river has flooded the old town", **fields):
    return make_posts(text, **fields)[0]
