from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.encoding import iri_to_uri
from django.views.decorators.http import require_safe

from twitrank.core.translation import gettext
from twitrank.people.access import reader_page
from twitrank.platforms.records import PICTURE_LISTS
from twitrank.platforms.registry import platform_for
from twitrank.posts.models import Post
from twitrank.posts.pictures import cache, fetching


@reader_page
@require_safe
def picture(request: HttpRequest, post_key: int, key: int, size: str) -> HttpResponse:
    """It takes no address, only a picture that a stored post has. 202 says to ask again, and 204 to give up."""
    post = Post.objects.filter(pk=post_key).values_list("platform", "source_id", *PICTURE_LISTS).first()
    platform, source_id, *lists = post or ("", "")
    url = next((url for url in cache.urls_in(lists) if cache.picture_key(url) == key), None)
    if url is None:
        raise Http404
    content = cache.read(url, size)
    if content:
        return HttpResponse(content, content_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
    if content is None and settings.FETCH_PICTURES:
        fetching.ask_for(fetching.Wanted(url, post_key, iri_to_uri(platform_for(platform).post_address(source_id))))
        headers = {"Cache-Control": "no-store", "Refresh": "1"}
        return HttpResponse(
            gettext("Fetching the picture…"), "text/plain; charset=utf-8", HTTPStatus.ACCEPTED, headers=headers
        )
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
