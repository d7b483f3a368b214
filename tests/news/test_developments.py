from datetime import UTC, datetime, timedelta
from itertools import count

from ranking.news.methods.developments import Development, choose_lead, distinct
from ranking.news.methods.figures import find_figures

START = datetime(2024, 5, 1, tzinfo=UTC)
_ids = count(1)


def story(headline, hour, *, accounts=3, weight=3.0, trusted=False, clarity=1.0):
    at = START + timedelta(hours=hour)
    return Development(next(_ids), at, accounts, trusted, weight, headline, clarity, find_figures(headline))


def test_the_standing_toll_heads_an_event_before_a_larger_earlier_story():
    detained = story("Man detained after shots at the harbour", 0, accounts=9, weight=5)
    one, four = story("One dead in harbour shooting", 1, weight=5), story("Four dead in harbour shooting", 2)
    assert choose_lead([detained, one]) == one
    assert choose_lead([detained, one, four]) == four


def test_one_strangers_word_does_not_head_an_event_but_an_outlets_does():
    known = story("One dead in harbour shooting", 1)
    claim = story("Thirty dead in harbour shooting", 2, accounts=1, weight=9)
    assert choose_lead([known, claim]) == known
    assert choose_lead([known, claim._replace(trusted=True)]).story == claim.story


def test_two_accounts_confirm_a_toll_in_different_words():
    detained = story("Man detained after shots at the harbour", 0)
    tolls = [story(text, 1, accounts=1) for text in ("Two dead at the harbour", "Gunman kills two dockers")]
    assert choose_lead([detained, *tolls]) in tolls


def test_a_teaser_heads_an_event_only_if_nothing_else_is_known():
    teaser = story("What we know so far", 1, weight=9, clarity=-1)
    report = story("Shots fired at the harbour", 0, accounts=1)
    assert (choose_lead([teaser, report]), choose_lead([teaser])) == (report, teaser)


def test_each_development_is_told_once_newest_first_and_a_denial_is_its_own():
    lead = story("Four dead in harbour shooting", 3)
    same_toll = story("Gunman kills 4 dockers", 4)
    closed = story("Police close the harbour road", 1, weight=4)
    closed_again = story("Harbour road closed by police", 2)
    denial = story("Police deny closing the harbour road", 5)
    groups = distinct([closed_again, lead, denial, same_toll, closed], lead, limit=9)
    assert groups == [[denial], [lead, same_toll], [closed, closed_again]]


def test_an_outdated_toll_is_not_shown_beneath_the_standing_one():
    old, new = story("Storm kills 5 at the harbour", 0), story("Storm toll rises to 9", 2)
    rumour = story("Thirty dead in the storm", 3, accounts=1)
    assert distinct([old, new, rumour], new, limit=9) == [[rumour], [new]]


def test_a_lower_toll_heads_an_event_as_a_correction_but_not_as_one_towns_share():
    first = story("Storm kills 50", 0, weight=6)
    corrected, local = story("Storm toll revised to 41", 3), story("Three dead in Norby", 3)
    assert (choose_lead([first, corrected]), choose_lead([first, local])) == (corrected, first)


def test_the_outcome_heads_an_event_once_it_is_known():
    missing = story("Nine missing after Norby landslide", 0, weight=5)
    found = story("All nine people rescued after Norby landslide", 3)
    assert choose_lead([missing, found]) == found


def test_a_headline_that_names_the_event_heads_it_before_a_detail():
    named = story("Norby wildfire forces the town to leave", 0)
    others = [story(f"Norby wildfire: {what}", 0, accounts=1) for what in ("road shuts", "school closes")]
    assert choose_lead([named, *others, story("Hotels are at capacity", 1)]) == named


def test_the_missing_do_not_stand_beneath_word_that_all_were_found():
    missing = story("Nine missing after Norby landslide", 0, weight=5)
    found = story("All nine missing walkers found after Norby landslide", 3)
    assert distinct([missing, found], choose_lead([missing, found]), limit=9) == [[found]]


def test_a_local_notice_does_not_head_a_long_event():
    state = story("Norby wildfire forces the town to leave", 0, weight=4)
    others = [story(f"Norby wildfire: {what}", 0, accounts=1) for what in ("road shuts", "school closes")]
    assert choose_lead([state, *others, story("Two lanes open on the coast highway", 90)]) == state
