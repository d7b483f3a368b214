"""Importing and undoing as `twitrank import` does."""

import io

from django.core.management import call_command

from twitrank.posts.models import Import


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue().strip()


def import_file(path, *options):
    run("import", path, *options)
    return Import.objects.latest("pk")


def undo(source):
    return run("import", "--undo", source.pk)
