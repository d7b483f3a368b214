import pytest

from twitrank.text.places.areas import areas_in, spellings_within
from twitrank.text.places.typed import UnlistedPlace, read_places


def is_news_of(place, text):
    [wanted] = read_places(place)
    return wanted.is_named_in(text) if isinstance(wanted, UnlistedPlace) else wanted in areas_in(text)


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("Texas", "Storm cuts power in Houston"),
        ("Texas", "Two hurt in Nacogdoches as storm passes"),
        ("Texas", "Nacogdoches police close the main road"),
        ("Texas", "Grain silo collapses in Paris, Texas"),
        ("Texas", "Grain silo collapses in Paris, TX"),
        ("United States", "Bridge shut near Kalamazoo"),
        ("Kent, England", "Lorries queue outside Folkestone"),
        ("Orange County, California", "Brush fire in Irvine"),
        ("New York", "Crane falls in Brooklyn"),
        ("Mobile, Alabama", "Port closed in Mobile after a spill"),
        ("Nacogdoches", "#nacogdoches is without water"),
        ("Wilmington, Delaware", "Wilmington opens two shelters"),
        ("Birmingham, Alabama", "Tornado hits Birmingham as storms cross Alabama"),
        ("湖北", "武汉一工地发生坍塌"),
        ("湖北省", "监利县发生翻船事故"),
        ("武汉", "江夏区一仓库起火"),
        ("Sichuan", "汶川發生地震"),
        ("四川", "Landslide near Chengdu"),
        ("北京市朝阳区", "北京朝阳区一小区停水"),
        ("Karsholm", "Ferry sinks off #Karsholm"),
        ("Long Hollow, Texas", "Long Hollow is evacuated"),
    ],
)
def test_a_place_has_the_news_of_what_lies_in_it(place, text):
    assert is_news_of(place, text)


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("Houston", "Texas declares an emergency"),
        ("France", "Grain silo collapses in Paris, Texas"),
        ("Paris, Texas", "Strike closes the Paris metro"),
        ("Russia", "Moose blocks the road in Moscow, Maine"),
        ("Alabama", "Mobile networks fail across the country"),
        ("Mobile, Alabama", "Man Found Dead In Mobile Home"),
        ("Jackson, Mississippi", "Michael Jackson estate is sold"),
        ("Missouri", "Janis Joplin guitar is sold"),
        ("Wilmington, North Carolina", "Fire in Wilmington, Delaware"),
        ("湖南", "武汉一工地发生坍塌"),
        ("天津", "各方呼吁和平解决争端"),
        ("Long Hollow, Texas", "A long hollow log blocks the creek"),
        ("Long Hollow, Texas", "Long Hollow in Ohio is evacuated"),
    ],
)
def test_namesakes_words_and_wider_areas_are_not_a_places_news(place, text):
    assert not is_news_of(place, text)


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("dallas, united states", ["Dallas, Texas, United States"]),
        ("Austin, TX", ["Austin, Texas, United States"]),
        ("Dallas, Houston", ["Dallas, Texas, United States", "Houston, Texas, United States"]),
        ("Texas, Ohio; Kenya\nKenya", ["Texas, United States", "Ohio, United States", "Kenya"]),
        ("London, Ontario", ["London, Ontario, Canada"]),
        ("Washington State", ["Washington, United States"]),
        ("Long Hollow, Texas, United States", ["Long Hollow, Texas, United States"]),
        ("湖北省武漢市、广西壮族自治区", ["武汉市, Hubei, China", "Guangxi, China"]),
        (" ,; ", []),
    ],
)
def test_typed_places_are_read_as_addresses_or_lists(typed, labels):
    assert [place.label for place in read_places(typed)] == labels


def test_a_regions_spellings_take_in_its_towns_in_both_languages():
    spellings = {name.lower() for name in spellings_within(read_places("Hubei"))}
    assert {"hubei", "湖北", "wuhan", "武汉", "监利县"} <= spellings
    assert "长沙" not in spellings
