import csv
import io
import json

from twitrank.files.problems import BadRow
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats import ReadOptions, read_posts

# A post id of X, and the second at which it was made.
X_ID, X_TIME = "1500000000123456789", "2022-03-05T06:47:23+00:00"


def csv_text(*rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def save(folder, content, name="posts.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def save_dicts(folder, *rows, name="posts.csv"):
    return save(folder, csv_text(rows[0], *(row.values() for row in rows)), name)


def save_lines(folder, *objects, name="posts.jsonl"):
    return save(folder, "".join(json.dumps(each) + "\n" for each in objects), name)


def read(path, **options):
    """The posts, and the bad rows."""
    items = list(read_posts(path, ReadOptions(**options)))
    return [each for each in items if isinstance(each, PostRecord)], [
        each for each in items if isinstance(each, BadRow)
    ]


def posts_in(path, **options):
    posts, bad = read(path, **options)
    assert bad == []
    return posts


def texts_in(path, **options):
    return [post.text for post in posts_in(path, **options)]
