"""Which accounts to start from. Training then chooses the experts among them."""

from contextlib import suppress

from ranking.news.methods.profiles import is_parody
from twitrank.platforms.client import Client
from twitrank.platforms.errors import Rejected
from twitrank.platforms.records import AccountRecord

MOST_ACCOUNTS = 40
FEWEST_FOLLOWERS = 1000
FEWEST_POSTS = 50

# Only the owner of a domain can use it as a handle. One that has no account is simply not found.
_DOMAINS = (
    *("apnews.com", "reuters.com", "nytimes.com", "washingtonpost.com", "wsj.com", "cnn.com", "npr.org"),
    *("theguardian.com", "bloomberg.com", "nbcnews.com", "cbsnews.com", "latimes.com", "financialtimes.com"),
    *("aljazeera.com", "politico.com", "axios.com", "usatoday.com", "economist.com", "france24.com"),
)
_SEARCHES = ("news", "breaking news", "world news", "newspaper", "daily", "times")


def find_outlets(client: Client) -> list[AccountRecord]:
    found = client.look_up(_DOMAINS)
    for words in _SEARCHES:
        with suppress(Rejected):  # servers refuse some searches from those who are not signed in
            found += client.find_accounts(words, 50)
    fit = {
        account.id: account
        for account in found
        if (account.followers or 0) >= FEWEST_FOLLOWERS
        and (account.statuses or 0) >= FEWEST_POSTS
        and not is_parody(account.name, account.description)
    }
    ranked = sorted(fit.values(), key=lambda each: (each.handle in _DOMAINS, bool(each.verified), each.followers))
    return ranked[::-1][:MOST_ACCOUNTS]
