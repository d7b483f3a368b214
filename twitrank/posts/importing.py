from pathlib import Path

from twitrank.posts.bulk import bulk_writing
from twitrank.posts.formats import BadRow, read_posts
from twitrank.posts.models import Import
from twitrank.posts.store import store
from twitrank.progress import Progress


def import_posts(path: Path, progress: Progress) -> Import:
    source = Import.objects.create(name=path.name)
    with bulk_writing():
        store((item for item in read_posts(path) if not isinstance(item, BadRow) or progress.log(str(item))), source)
    return source
