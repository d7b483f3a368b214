import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twitrank.text.places import ELSEWHERE, SAME_CITY, SAME_COUNTRY, SAME_REGION, find_places, locate, nearness
from twitrank.text.places.gazetteer import gazetteer


@pytest.mark.parametrize(
    ("location", "labels"),
    [
        ("Austin, TX", ["Austin, Texas, United States"]),
        ("Smalltown, TX", ["Texas, United States"]),
        ("Paris, Texas", ["Texas, United States"]),
        ("Lafayette, LA", ["Louisiana, United States"]),
        ("LA", ["Los Angeles, California, United States"]),
        ("London, ON", ["London, Ontario, Canada"]),
        ("Perth, WA", ["Perth, Western Australia, Australia"]),
        ("Toronto, CA", ["Toronto, Ontario, Canada"]),
        ("Macon, Georgia", ["Georgia, United States"]),
        ("sao paulo", ["São Paulo, Brazil"]),
        ("London | Lagos", ["London, England, United Kingdom", "Lagos, Nigeria"]),
        ("湖北 武汉", ["Wuhan, Hubei, China"]),
        ("湖北省武汉市洪山区", ["Wuhan, Hubei, China"]),
        ("海外 日本", ["Japan"]),
        ("🇰🇪", ["Kenya"]),
        ("in my head or near me", []),
        ("LOST IN SPACE", []),
        ("", []),
    ],
)
def test_a_profile_location_is_read(location, labels):
    assert [place.label for place in locate(location)] == labels


@pytest.mark.parametrize(
    ("author", "event", "expected"),
    [
        ("dallas", "Dallas, United States", SAME_CITY),
        ("Houston, TX", "Dallas", SAME_REGION),
        ("Ohio", "Dallas", SAME_COUNTRY),
        ("Oslo", "Dallas", ELSEWHERE),
        ("Oslo / Dallas", "Dallas", SAME_CITY),
        ("湖北 宜昌", "Wuhan", SAME_REGION),
        ("Wuhan, China", "武汉", SAME_CITY),
        ("Port Merrow", "Port Merrow, Oregon", SAME_CITY),
        ("Port Merrow, Ireland", "Port Merrow, Oregon", ELSEWHERE),
        ("Hollin, Westmarch", "Port Merrow, Westmarch", SAME_REGION),
        ("岚江 青屿", "青屿, 岚江", SAME_CITY),
        ("the moon", "Dallas", None),
        ("Dallas", "", None),
    ],
)
def test_nearness_has_four_levels_and_an_unknown(author, event, expected):
    assert nearness(author, event) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Floods hit New South Wales and Papua New Guinea", ["New South Wales", "Papua New Guinea"]),
        ("They told us the turkey was nice", []),
        ("US envoy lands in Turkey", ["US", "Turkey"]),
        ("Michael Jordan is Reading in the Bath", []),
        ("武汉市与上海之间的航班", ["武汉", "上海"]),
    ],
)
def test_running_text_yields_only_plain_place_names(text, names):
    assert [mention.name for mention in find_places(text)] == names


def test_every_listed_region_is_an_iso_region():
    names = gazetteer()
    assert {place.region for places in names.all.values() for place in places} - {""} <= set(names.labels)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Paris", ", ", "TX", "武汉", " ", "İ", "ß", "🇫🇷"]) | st.text(max_size=4)).map("".join))
def test_any_text_gives_mentions_that_point_into_it(text):
    assert all(text[mention.start : mention.end] == mention.name for mention in find_places(text))
    assert nearness(text, text) in (None, SAME_COUNTRY, SAME_REGION, SAME_CITY)
