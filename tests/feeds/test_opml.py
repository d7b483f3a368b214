import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.feeds.models import Feed

OPML = """<?xml version="1.0"?><opml version="2.0"><body><outline text="Local">
<outline text="Pell &amp; Quay" xmlUrl="https://pell.example/rss?a=1&copy=2"/>
<outline title='海城日报' xmlurl='https://haicheng.example/feed'/>
<!-- <outline text="Dropped" xmlUrl="https://dropped.example/"/> -->
<outline text="Mine" xmlUrl="https://me:secret@pell.example/"/>
</outline></body></opml>"""


def upload(client, content):
    return client.post("/feeds/opml/", {"opml": SimpleUploadedFile("feeds.opml", content)}, follow=True).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_of_feeds_is_added_once_and_a_bad_address_is_named(as_admin, encoding):
    page = upload(as_admin, OPML.encode(encoding))
    assert "Added 2 feeds." in page and "Mine: The address holds a password" in page and "secret" not in page
    assert "Added 0 feeds. Here already: 2." in upload(as_admin, OPML.encode(encoding))
    assert dict(Feed.objects.values_list("url", "name")) == {
        "https://pell.example/rss?a=1&copy=2": "Pell & Quay",
        "https://haicheng.example/feed": "海城日报",
    }


@pytest.mark.parametrize(("content", "cause"), [(b"<rss/>", "not an OPML file"), (b"<opml/>", "lists no feed")])
def test_another_file_is_refused(as_admin, content, cause):
    assert cause in upload(as_admin, content)
