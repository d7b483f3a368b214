from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from ranking.news.account_record import POSTS_COUNTED, posts_of, record_of
from ranking.news.decisions.fact_checks import verdicts_of
from ranking.news.display.notices import is_editor
from ranking.news.forms import whole_number
from ranking.news.models import Report
from ranking.news.outlets import outlets_among
from twitrank.people.access import reader_page
from twitrank.posts.models import Account
from twitrank.posts.quoted_posts import attach_quoted_posts

_PAGE_SIZE = 20


@reader_page
@require_safe
def account_page(request: HttpRequest, account_id: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=account_id)
    before = whole_number("before", request.GET["before"]) if request.GET.get("before") else None
    all_posts = posts_of(account).filter(deleted=False)
    posts = list((all_posts.filter(pk__lt=before) if before else all_posts).defer("tokens")[: _PAGE_SIZE + 1])
    # An author who has deleted everything has left, and their profile goes with them.
    if not (posts or is_editor(request) or all_posts.exists()):
        raise Http404
    older, posts = posts[_PAGE_SIZE - 1].pk if len(posts) > _PAGE_SIZE else None, posts[:_PAGE_SIZE]
    keys = [post.pk for post in posts]
    verdicts = verdicts_of(keys)
    story_of = dict(Report.objects.filter(pk__in=keys, story__hidden=False).values_list("pk", "story"))
    attach_quoted_posts(posts)
    for post in posts:
        post.account = account
    context = {
        "account": account,
        "is_outlet": bool(outlets_among(Account.objects.filter(pk=account.pk))),
        "record": None if before else record_of(account),
        "posts_counted": POSTS_COUNTED,
        "rows": [(post, story_of.get(post.pk), verdicts.get(post.pk)) for post in posts],
        "older": older,
        "before": before,
    }
    return render(request, "news/account.html", context)
