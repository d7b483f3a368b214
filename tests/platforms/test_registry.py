import ast
import re
import subprocess
import sys

import pytest
import requests

from tests.platforms.clients import Purse
from tests.site import ROOT
from twitrank.platforms.client import Access
from twitrank.platforms.registry import APIS, PLATFORMS, canonical_name, linked_posts, platform_for

LABEL = re.compile(rf"\b(?:{'|'.join(PLATFORMS.values())})\b(?![-_])")


def test_menus_list_the_platforms_in_a_fixed_order():
    assert list(PLATFORMS.values()) == ["X", "Bluesky", "Mastodon", "Weibo"]
    assert list(APIS) == ["bluesky", "mastodon", "x"]


@pytest.mark.parametrize("name", APIS)
def test_a_client_is_named_as_its_entry(name):
    client = APIS[name].client(Access(requests.Session(), url="", budget=Purse()))
    assert (client.name, client.label) == (name, PLATFORMS[name])


@pytest.mark.parametrize(
    ("platform", "post_id", "address"),
    [
        ("x", "20", "https://x.com/i/status/20"),
        ("weibo", "4000", "https://m.weibo.cn/detail/4000"),
        ("bluesky", "at://did:plc:a/app.bsky.feed.post/3k", "https://bsky.app/profile/did:plc:a/post/3k"),
        ("mastodon", "https://social.example/1", "https://social.example/1"),
        *((platform, "javascript:alert(1)", "") for platform in PLATFORMS),
        ("unregistered", "20", ""),
    ],
)
def test_only_an_id_that_the_platform_gave_has_an_address(platform, post_id, address):
    assert platform_for(platform).post_address(post_id) == address


@pytest.mark.parametrize(
    ("platform", "handle", "account_id", "address"),
    [
        ("x", "a/b", "5", "https://x.com/a%2Fb"),
        ("weibo", "海城日报", "77", "https://weibo.com/u/77"),
        ("bluesky", "desk.example", "did:plc:a", "https://bsky.app/profile/did:plc:a"),
        ("mastodon", "desk@social.example", "", "https://social.example/@desk"),
        *((platform, "", "", "") for platform in PLATFORMS),
    ],
)
def test_an_accounts_address(platform, handle, account_id, address):
    assert platform_for(platform).account_address(handle, account_id) == address


def test_other_names_and_links_lead_to_their_platform():
    assert list(map(canonical_name, ["twitter", "bsky", "微博", "forum"])) == ["x", "bluesky", "weibo", "forum"]
    assert linked_posts("See twitter.com/desk/status/20 and example.org/status/21") == [("x", "20")]


def test_the_registry_loads_no_client_and_no_reader():
    code = "import sys, twitrank.platforms.registry; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "twitrank.platforms.weibo" in modules.split()
    assert not re.search(r"\b(django|requests|tweepy|websockets|twitrank\.files|twitrank\.text)\b", modules)


def names_a_platform(source):
    """By importing its folder, by its name as a string, or by its label in a message. Comments may give examples."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    imports_folder = re.search(rf"twitrank\.platforms(\.| import )({'|'.join(PLATFORMS)})\b", source)
    return imports_folder or any(isinstance(text, str) and (text in PLATFORMS or LABEL.search(text)) for text in texts)


def test_nothing_outside_its_folder_names_a_platform():
    folders = [ROOT / "twitrank" / "platforms" / name for name in PLATFORMS]
    modules = [
        path
        for package in ("twitrank", "judging", "ranking")
        for path in (ROOT / package).rglob("*.py")
        if "migrations" not in path.parts and path.parent not in folders
    ]
    naming = [path for path in modules if names_a_platform(path.read_text("utf-8"))]
    naming += [path for path in (ROOT / "templates").rglob("*.html") if LABEL.search(path.read_text("utf-8"))]
    assert {path.relative_to(ROOT).as_posix() for path in naming} == {
        "ranking/front/golive/steps.py",  # chooses the platform to go live from
        "judging/exchange/trec.py",  # TREC Microblog gives a topic's time as the id of a tweet
    }
