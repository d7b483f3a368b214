import io
import re

from django.core.management import call_command


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def download(client, name, project):
    response = client.get(f"/team/exchange/{name}?project={project.pk}")
    return b"".join(response.streaming_content).decode("utf-8-sig").splitlines()


def as_shown(form):
    """What a browser sends of a form that nobody has touched."""
    sent = {}
    for field in form:
        if (value := field.value()) is not None:
            sent[field.html_name] = value
        if field.field.show_hidden_initial and value is not None:
            sent[field.html_initial_name] = value
    return sent


def save_settings(client, project, **changes):
    shown = as_shown(client.get(project.get_absolute_url()).context["form"]) | {"project": project.pk} | changes
    response = client.post("/team/settings/", {name: value for name, value in shown.items() if value is not False})
    project.refresh_from_db()
    return response


def words_on(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())
