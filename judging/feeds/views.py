from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from judging.feeds import headlines, subscriptions
from judging.feeds.forms import FeedForm
from judging.feeds.headline_files import remove_file
from judging.feeds.models import Feed
from judging.feeds.subscriptions import PRESETS
from twitrank.core.errors import UserError
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.people.access import Role, requires
from twitrank.text.languages import LANGUAGES
from twitrank.text.unicode import clean_text

_ACTIONS = {"check": subscriptions.check_now, "pause": subscriptions.pause, "remove": subscriptions.remove}


@requires(Role.ADMIN)
def feed_list(request: HttpRequest) -> HttpResponse:
    form = FeedForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        subscriptions.add_feed(form.cleaned_data["url"])
        return redirect("feeds:list")
    feeds = list(Feed.objects.order_by("pk"))
    # A job that was cancelled on the jobs page stops its feed too.
    scheduled = set(Job.objects.active().filter(key__in=[feed.job_key for feed in feeds]).values_list("key", flat=True))
    languages, files = Counter[str](), Counter[str]()
    for file, language, size in headlines.corpus_sizes():
        languages[LANGUAGES.get(language, gettext("Other"))] += size
        files[file] += size
    context = {
        "form": form,
        "rows": [(feed, feed.job_key in scheduled) for feed in feeds],
        "checking": any(feed.job_key in scheduled and not feed.checked_at for feed in feeds),
        "presets": [name for name, url in PRESETS.items() if url not in {feed.url for feed in feeds}],
        "languages": languages.most_common(),
        "files": [(file, size) for file, size in files.items() if file],
    }
    return render(request, "feeds/list.html", context)


@requires(Role.ADMIN)
@require_POST
def add_presets(request: HttpRequest) -> HttpResponse:
    for name, url in PRESETS.items():
        if request.POST.get("name") in (name, "all"):
            subscriptions.add_feed(url, name)
    return redirect("feeds:list")


@requires(Role.ADMIN)
@require_POST
def add_listed_feeds(request: HttpRequest) -> HttpResponse:
    from judging.feeds.opml import read_opml  # it loads feedparser, which few web processes need

    try:
        if not (files := request.FILES.getlist("opml")):
            raise UserError(gettext("Choose an OPML file."))
        listed = read_opml(files[0])
    except UserError as error:
        messages.error(request, str(error))
        return redirect("feeds:list")
    known, added, refused = set(Feed.objects.values_list("url", flat=True)), 0, []
    for url, name in listed:
        form = FeedForm({"url": url})
        if not form.is_valid():
            refused.append(f"{name or 'A feed'}: {form.errors['url'][0]}")
        elif form.cleaned_data["url"] not in known:
            known.add(subscriptions.add_feed(form.cleaned_data["url"], name).url)
            added += 1
    here = len(listed) - added - len(refused)
    messages.success(
        request,
        gettext("Added {feeds}.", feeds=counted(added, "feed"))
        + (gettext(" Here already: {here}.", here=here) if here else ""),
    )
    if refused:
        messages.error(
            request,
            gettext("Left out {feeds}. {refused}", feeds=counted(len(refused), "feed"), refused=" ".join(refused[:5])),
        )
    return redirect("feeds:list")


@requires(Role.ADMIN)
@require_POST
def change_feed(request: HttpRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed, pk=pk)
    if not (action := _ACTIONS.get(request.POST.get("action", ""))):
        return HttpResponseBadRequest(gettext("The action must be check, pause or remove."))
    action(feed)
    return redirect("feeds:list")


@requires(Role.ADMIN)
@require_POST
def remove_headlines_file(request: HttpRequest) -> HttpResponse:
    removed = remove_file(clean_text(request.POST.get("file", "")))
    messages.success(request, gettext("Headlines removed: {removed:,}.", removed=removed))
    return redirect("feeds:list")
