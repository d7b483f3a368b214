"""After any undos, the site is what the other writes alone would have made it."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import NOON
from tests.posts.state import empty_the_site, site_state
from twitrank.core.progress import Progress
from twitrank.platforms.records import PostRecord
from twitrank.posts.models import AccountVersion, Import, PostVersion
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

pytestmark = pytest.mark.django_db
WORDS = ("bridg", "close", "lunch")


def one_of(*values):
    return st.sampled_from(values)


times = one_of(None, NOON, NOON + timedelta(hours=1), NOON + timedelta(days=3))
records = st.builds(
    PostRecord,
    id=one_of("1", "2", "3"),
    platform=st.just("x"),
    created_at=times,
    counts_at=times,
    text=one_of("The bridge is…", "The bridge is closed", "Lunch was good"),
    link=one_of("", "https://example.org/a", "https://example.org/b"),
    author=one_of("", "ann", "Ann", "bob"),
    author_id=one_of("", "7", "8"),
    author_description=one_of("", "News", "Parody"),
    followers=one_of(None, 1, 2),
    likes=one_of(None, 1, 2),
)
writes = st.tuples(one_of("import", "import", "fetch"), st.lists(records, min_size=1, max_size=3))
steps = st.lists(writes | st.tuples(st.just("undo"), st.integers(0, 5)), min_size=3, max_size=9)


def write(kind, records):
    source = Import.objects.create() if kind == "import" else None
    store(records, source)
    return source


@given(steps)
def test_any_sequence_of_writes_and_undos_equals_a_replay_of_the_writes_that_remain(steps):
    empty_the_site()
    remaining = []
    for kind, argument in steps:
        if kind != "undo":
            remaining.append((write(kind, argument), kind, argument))
        elif imports := [each for each in remaining if each[0]]:
            remaining.remove(chosen := imports[argument % len(imports)])
            undo_import(chosen[0], Progress())
    after_undos = site_state(WORDS)
    assert not any(model.objects.filter(origin__in=Import.undone_ids()) for model in (PostVersion, AccountVersion))

    empty_the_site()
    for _, kind, records in remaining:
        write(kind, records)
    assert after_undos == site_state(WORDS)
