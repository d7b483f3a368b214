"""Undoes what platforms and collecting tools do to a post, so that it is the same from whichever table it comes."""

from collections.abc import Mapping
from typing import Any

from twitrank.files.cells import unprinted
from twitrank.platforms.records import PostRecord
from twitrank.platforms.registry import platform_for
from twitrank.posts.formats.columns import Columns
from twitrank.posts.formats.known_formats import formats_for
from twitrank.posts.formats.links import first_outside
from twitrank.text.html_text import HtmlText, is_html, is_paragraphs


def repair_post(post: PostRecord, extras: Mapping[str, Any], columns: Columns) -> None:
    formats, links = formats_for(post.platform), list[str]()
    # Under TwitRank's names, and with nothing to show where it is from, a text may be meant as it stands.
    has_markup = is_paragraphs if columns.has_own_names and not post.platform else is_html

    def repair(text: str) -> str:
        if not text:
            return text
        text = unprinted(text)
        if columns.layout:
            text = columns.layout.repair(text)
        if has_markup(text):
            html = HtmlText(text)
            links.extend(html.links)
            text = html.text
        return formats.repair_text(text)

    post.text = repair(post.text)
    if warning := extras.get("warning"):
        post.text = f"{warning}\n\n{post.text}".strip()
    if links and not post.link:
        post.link = first_outside(links)
    post.author_description = repair(post.author_description)
    post.author, post.author_name = unprinted(post.author), unprinted(post.author_name)
    for field, post_id in (extras.get("references") or {}).items():
        setattr(post, field, getattr(post, field) or post_id)
    if post.id and post.id in (post.repost_of, post.reply_to):  # as some tools write "none"
        post.repost_of, post.reply_to = ("" if each == post.id else each for each in (post.repost_of, post.reply_to))
    post.quoted_text = repair(post.quoted_text)
    if post.repost_of:
        author, original = extras.get("reposted_author", ""), repair(extras.get("reposted_text", ""))
        pictures = extras.get("reposted_picture_ids") or extras.get("reposted_pictures", "")
        post.text = formats.repost_text(post.text, author, original)
        if not platform_for(post.platform).reposts_are_comments:
            post.pictures = post.pictures or pictures
        elif not post.quote_of:
            post.quote_of, post.quoted_author, post.quoted_pictures = post.repost_of, author, pictures
            post.quoted_text = "" if original in post.text else original
    formats.complete(post)
