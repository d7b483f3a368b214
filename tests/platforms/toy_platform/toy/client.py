import time
from contextlib import contextmanager

from twitrank.core.http import guarded_session
from twitrank.platforms.client import Client, Page
from twitrank.platforms.errors import BadKey, Rejected
from twitrank.platforms.records import PostRecord


def _posts(squeaks):
    return [PostRecord(platform="toy", id=each["id"], text=each["text"], author=each["by"]) for each in squeaks]


class ToyClient(Client):
    name = "toy"
    label = "Toy"
    refresh_size = 1

    def __init__(self, access):
        super().__init__(access)
        self._budget = access.budget

    def check(self):
        self._get("/search", words="")
        return "Toy accepted the password."

    def search(self, topic, cursor, limit=100):
        posts = _posts(self._get("/search", words=topic.words))
        self._budget.reserve(self._budget.prices.of(len(posts)))
        return Page(posts)

    def timeline(self, account, cursor, limit=100):
        raise Rejected("Toy has no timelines.")

    def find_accounts(self, words, limit=25):
        return []

    def look_up(self, handles):
        return []

    def refresh(self, references):
        return Page([])

    def _get(self, path, **parameters):
        with self._talking():
            headers = {"Authorization": self._keys["password"]}
            response = self._session.get(self._url + path, params=parameters, headers=headers)
            if response.status_code == 401:
                raise BadKey("Toy did not accept the password.")
            return response.json()


class ToyStream:
    def __init__(self, session, subscription):
        self._session, self._url, self.cursor = session, subscription.url, subscription.cursor or 0

    def read(self, seconds):
        time.sleep(seconds)
        squeaks = self._session.get(self._url).json()[self.cursor :]
        self.cursor += len(squeaks)
        return _posts(squeaks)


@contextmanager
def open_stream(subscription):
    with guarded_session(allow_private=subscription.allow_private) as session:
        yield ToyStream(session, subscription)
