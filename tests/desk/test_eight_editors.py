from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from judging.desk.models import Answer
from tests.desk.editors import HttpEditor
from tests.desk.factories import make_query
from tests.factories import make_user, signed_in


@pytest.mark.parametrize("opinions", [1, 3])
def test_eight_editors_at_once_lose_nothing_double_nothing_and_never_exceed_the_quota(live_server, opinions):
    query = make_query(posts=90, opinions=opinions)
    sessions = [signed_in(make_user(f"editor_{number}")).cookies["sessionid"].value for number in range(8)]
    editors = [HttpEditor(live_server.url, {"sessionid": key, "csrftoken": "t" * 32}, query.pk) for key in sessions]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda editor: editor.grade(1000, send_twice=True), editors))

    acknowledged = [pair for editor in editors for pair in editor.saved.items()]
    assert sorted(Answer.objects.values_list("token", "candidate")) == sorted(acknowledged)
    assert Counter(key for _, key in acknowledged) == dict.fromkeys(
        query.candidates.values_list("pk", flat=True), opinions
    )
    assert all(len(set(editor.saved.values())) == len(editor.saved) for editor in editors)
    assert not query.candidates.filter(needed__gt=0).exists()
