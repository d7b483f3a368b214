import pytest

from ranking.news.methods.stories import group
from ranking.news.methods.story_posts import describe

FERRY = "Ferry sinks off Karsholm with 40 passengers on board"
FERRY_AGAIN = "Rescue under way after Karsholm ferry sinks, 40 passengers missing"
RATES = "Central bank raises interest rates by half a point"


def grouped(*posts):
    """Story posts for texts, or (text, hour) pairs, grouped in the order given."""
    pairs = [post if isinstance(post, tuple) else (post, 0) for post in posts]
    items = [describe(key, hour, text) for key, (text, hour) in enumerate(pairs, 1)]
    group([], items)
    return items


def stories(*posts):
    return [-item.story for item in grouped(*posts)]


def test_reports_of_one_event_make_one_story():
    assert stories(FERRY, RATES, FERRY_AGAIN) == [1, 2, 1]


def test_chinese_reports_of_one_event_make_one_story():
    texts = (
        "【临江大桥因洪水封闭】今晨江水超过警戒线，大桥双向封闭",
        "央行宣布加息",
        "洪水超过警戒线，临江大桥今晨双向封闭",
    )
    assert stories(*texts) == [1, 2, 1]


def test_the_same_words_a_month_later_are_a_new_story():
    assert stories(FERRY, (FERRY, 30 * 24)) == [1, 2]


def test_an_older_post_joins_a_story_that_is_already_stored():
    earlier, late = describe(2, 5, FERRY), describe(1, 4, FERRY_AGAIN)
    earlier.story = 77
    group([earlier], [late])
    assert late.story == 77


def test_copies_share_a_wording_and_rewordings_do_not():
    original, repost, other = grouped(FERRY, f"RT @wire_desk: {FERRY} https://t.co/x", FERRY_AGAIN)
    assert original.wording == repost.wording != other.wording


@pytest.mark.parametrize(
    ("claim", "denial"),
    [
        (FERRY, "Coast guard denies that a ferry sinks off Karsholm with 40 passengers on board"),
        (
            "The mayor of Karsholm has resigned over the harbour deal",
            "The mayor of Karsholm has not resigned over the harbour deal",
        ),
        ("Tsunami warning issued after Karsholm quake", "No tsunami warning issued after Karsholm quake"),
        ("Karsholm mayor arrested at the harbour", "Reports that Karsholm mayor was arrested at the harbour are false"),
        ("【临江大桥今晨发生坍塌】", "【辟谣：临江大桥今晨发生坍塌不实】"),
        ("【临江大桥今晨发生坍塌】", "【临江大桥今晨没有发生坍塌】"),
    ],
)
def test_a_denial_is_not_a_copy_of_its_claim(claim, denial):
    assert stories(claim, denial, claim, denial) == [1, 2, 1, 2]
    assert stories(denial, claim) == [1, 2]
    assert grouped(claim, denial)[1].contradicts == 1


def test_two_ways_of_denying_agree():
    assert stories(
        "Karsholm mayor denies he resigned over harbour deal", "Karsholm mayor has not resigned over harbour deal"
    ) == [1, 1]


def test_one_form_of_words_for_two_places_is_two_stories():
    assert stories(
        "Strong earthquake of magnitude 6 shakes Chile", "Strong earthquake of magnitude 6 shakes Japan"
    ) == [1, 2]


def test_new_figures_update_a_story_within_hours_and_start_one_the_next_day():
    bulletin = "Health office reports {} new cases of river fever in the province"
    assert stories(bulletin.format(14), (bulletin.format(19), 2), (bulletin.format(31), 26)) == [1, 1, 3]


@pytest.mark.parametrize(("locked", "merged"), [({}, 1), ({7: "edited"}, 0)])
def test_a_post_that_fits_two_alike_stories_merges_them_unless_an_editor_locked_one(locked, merged):
    earlier = [describe(1, 0, FERRY), describe(2, 0, FERRY_AGAIN)]
    earlier[0].story, earlier[1].story = 7, 8
    arriving = describe(3, 0, "Karsholm ferry sinks: rescue of 40 passengers on board")
    assert len(group(earlier, [arriving], locked)) == merged
    assert len({item.story for item in [*earlier, arriving]}) == 2 - merged


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("Police say {}, officials confirm", "a bank was robbed downtown", "a child is missing from the park"),
        ("BREAKING: Police say {}. More to follow", "a gas leak closed the library", "a cyclist was hit by a van"),
        ("Mayor of {} resigns after council vote, officials say", "Karsholm", "Torvik"),
        ("Three people injured in Karsholm {} on Monday night", "shooting", "earthquake"),
        ("【警方通报：{}】记者从当地警方获悉，目前案件正在进一步调查中", "青屿一男子持刀伤人", "云浦一仓库被盗"),
    ],
)
def test_reports_that_share_only_a_form_of_words_are_two_stories(form, one, other):
    assert stories(form.format(one), form.format(other)) == [1, 2]


def test_each_death_toll_is_a_story_of_its_own():
    tolls = [f"At least {toll} dead as ferry sinks off Karsholm with passengers on board" for toll in (3, 3, 9, 3, 9)]
    assert stories(*tolls) == [1, 1, 3, 1, 3]


def test_the_first_death_is_a_new_story_once_one_has_stood_without_any():
    death = f"{FERRY}, 2 dead"
    assert stories(FERRY, death) == [1, 1]
    assert stories(FERRY, FERRY, FERRY, death) == [1, 1, 1, 4]
