"""Pictures, cards and quoted posts through merging, undo, export and erasure."""

from itertools import permutations

import pytest
from django.template.loader import render_to_string
from msgspec.structs import replace

from tests.factories import NOON, make_post, make_record
from tests.posts.commands import import_file, run, undo
from tests.posts.formats.helpers import save
from tests.posts.pictures.hosts import packed
from tests.posts.state import empty_the_site
from twitrank.platforms.pictures import Picture, unpack
from twitrank.platforms.records import Deletion, PostRecord
from twitrank.posts.loading import posts_by_key
from twitrank.posts.models import Post, PostVersion
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db
ONE, TWO, ZANZIBAR = (f"https://files.example/{name}.jpg" for name in ("one", "two", "zanzibar"))
WHOLE = PostRecord(
    id="7",
    platform="x",
    created_at=NOON,
    text="The quay is shut",
    language="en",
    link="https://pell.example/quay",
    pictures=packed(ONE, alt='=Smoke, "black"\n烟', video=True, sensitive=True),
    card_title="=Quay shut",
    card_description="Ferries wait",
    card_picture=packed(TWO),
    quote_of="5",
    quoted_author="ann",
    quoted_text="Zanzibar marmalade &amp; <b>toast</b>",
    quoted_pictures=packed(ZANZIBAR),
)
BARE = PostRecord(id="7", platform="x", created_at=NOON, text=WHOLE.text)


def stored():
    return Post.objects.get(source_id="7").as_record()


def shown(post, **context):
    return render_to_string("posts/_post.html", {"post": posts_by_key([post.pk])[post.pk], **context})


@pytest.mark.parametrize("records", [(WHOLE, BARE), (BARE, WHOLE)])
def test_a_later_record_fills_gaps_and_erases_nothing(records):
    for record in records:
        store([record])
    assert stored() == WHOLE


def test_a_later_record_describes_and_covers_a_known_picture_and_may_bring_the_rest():
    store([replace(BARE, pictures=packed(ONE))])
    store([replace(BARE, pictures=packed(f"{ONE}?large", alt="Smoke", sensitive=True))])
    assert unpack(stored().pictures) == [Picture(ONE, "Smoke", sensitive=True)]
    store([replace(BARE, pictures=packed(ONE, TWO))])
    assert [(each.url, each.sensitive) for each in unpack(stored().pictures)] == [(ONE, True), (TWO, True)]


def test_an_export_reads_back_and_can_be_undone(tmp_path):
    store([WHOLE])
    run("export", "posts", "-o", tmp_path / "posts.csv")
    empty_the_site()
    import_file(save(tmp_path, f"id,platform,created_at,text\n7,x,{NOON},{BARE.text}\n", "bare.csv"))
    before, export = stored(), import_file(tmp_path / "posts.csv")
    assert stored() == WHOLE
    undo(export)
    assert stored() == before


@pytest.mark.parametrize("order", list(permutations(["original", "quote", "notice", "again"])), ids="-".join)
def test_a_deleted_post_leaves_nothing_in_a_post_that_quotes_it(order, tmp_path):
    original = make_record(WHOLE.quoted_text, id="5", author="ann", pictures=WHOLE.quoted_pictures)
    again = save(tmp_path, f"id,platform,created_at,text,quote_of,quoted_text\n7,x,{NOON},{BARE.text},5,Zanzibar\n")
    for step in order:
        records = {"original": [original], "quote": [WHOLE], "notice": [Deletion("x", "5")]}.get(step)
        store(records) if records else import_file(again)
    assert "zanzibar" not in str([list(model.objects.values()) for model in (Post, PostVersion)]).lower()
    assert stored() == replace(WHOLE, quoted_author="", quoted_text="", quoted_pictures="")


def test_a_repost_loses_the_pictures_of_its_deleted_original():
    words = "Marmalade all over the harbour road this morning"
    original = make_record(words, id="5", author="ann")
    store([original, make_record(f"Look RT @ann: {words}", pictures=packed(ZANZIBAR)), Deletion("x", "5")])
    assert list(Post.objects.filter(deleted=False).values_list("text", "pictures")) == [("Look RT @ann: …", "")]


def test_a_page_names_no_picture_host_and_keeps_texts_as_text(settings):
    settings.FETCH_PICTURES = True
    store([replace(WHOLE, card_title="<i>Shut</i>", link="https://bank.example@pell.example/quay")])
    html = shown(Post.objects.get())
    assert html.count('src="/pictures/') == 3 and "files.example" not in html
    assert "&lt;i&gt;Shut" in html and "&lt;b&gt;toast" in html and "<small>pell.example</small>" in html
    assert "@ann" in html and "@ann" not in shown(Post.objects.get(), hide_author=True)
    settings.FETCH_PICTURES = False
    assert "<img" not in shown(Post.objects.get())


def test_a_post_that_came_with_only_the_id_shows_the_stored_post_that_it_quotes():
    post = make_post(quote_of="5")
    assert "https://x.com/i/status/5" in shown(post)
    make_post("Zanzibar marmalade", id="5")
    assert "Zanzibar" in shown(post)
    store([Deletion("x", "5")])
    assert "Zanzibar" not in shown(post)
