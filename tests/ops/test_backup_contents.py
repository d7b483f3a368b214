from django.apps import apps

from twitrank.ops.backup.contents import kept_models, saved_models

LIBRARIES = {"auth", "axes", "contenttypes", "django_rq", "sessions"}


def test_a_backup_leaves_out_only_these():
    left_out = {model._meta.label for model in apps.get_models() if model not in saved_models()}
    ours = {label for label in left_out if label.partition(".")[0] not in LIBRARIES}
    secrets = {"sources.PlatformKey", "people.Invitation", "inbox.Address"}
    unsent = {"inbox.Delivery", "beats.HeldAlert", "beats.Bookmark", "beats.DueBriefing"}
    assert ours == {*secrets, *unsent, "core.LastRestore", "posts.CachedPicture"}


def test_what_outlives_a_restore_holds_no_id_that_could_come_to_mean_another_row():
    assert kept_models()
    for model in kept_models():
        assert not [field for field in model._meta.fields if field.is_relation or field.auto_created]
