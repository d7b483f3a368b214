import pytest
from hypothesis import given
from hypothesis import strategies as st

from twitrank.text.bav import extract
from twitrank.text.languages.en.lexicon import look_up


def test_the_papers_example_keeps_who_did_what_and_where():
    assert extract("In this morning, Lee had a big parade in Beijing.", "en")[:3] == (("had",), ("Lee",), ("Beijing",))


@pytest.mark.parametrize(
    ("text", "actors", "venues"),
    [
        ("President Maria Okonkwo visits New York on Monday", ("Maria Okonkwo",), ("New York",)),
        ("Okonkwo Orders Troops To Leave Kenya After Deadly Attack", ("Okonkwo",), ("Kenya",)),
        ("BREAKING: FLOODS HIT TEXAS AS DAM FAILS", (), ("TEXAS",)),
        ("The Bank of England raises rates", ("Bank of England",), ()),
        ("US-led talks resume in #SouthKorea", (), ("US", "South Korea")),
        ("A ferry sank near Vellmouth, says @harbour_desk via @wire_desk", ("@harbour_desk",), ("Vellmouth",)),
        ("Crews reach Port Vell as a tanker sinks off Vellmouth news.example/aXbY", (), ("Port Vell", "Vellmouth")),
        ("floods hit texas as dam fails https://example.org/Paris", (), ("texas",)),
    ],
)
def test_english_names_are_found_whatever_the_letter_case(text, actors, venues):
    bav = extract(text, "en")
    assert (bav.actors, bav.venues) == (actors, venues)


def test_a_word_is_a_behavior_only_where_it_is_a_verb():
    assert extract("Senate votes to end the strike", "en").behavior == ("votes", "end")
    assert extract("The votes are in the hall", "en").behavior == ()


def test_inflections_and_short_names_share_their_keys():
    assert extract("Maria Okonkwo resigned", "en").keys == extract("Okonkwo resigns", "en").keys


@pytest.mark.parametrize("published", [False, True])
def test_chinese_verbs_people_and_places_are_found(published):
    bav = extract("李明华在北京宣布辞职", "zh", published=published)
    assert bav[:3] == (("宣布", "辞职"), ("李明华",), ("北京",))


def test_chinese_names_take_in_their_endings_and_everyday_words_are_none():
    bav = extract("成都警方在岚皋县调查，明星很温暖，3万人到场", "zh")
    assert (bav.actors, bav.venues) == (("成都警方",), ("岚皋县",))


@given(st.text(st.sampled_from("aZ.'’-#@ \n&of北京李市1_İ"), max_size=40) | st.text(), st.sampled_from(["en", "zh"]))
def test_any_text_gives_distinct_terms(text, language):
    bav = extract(text, language)
    assert len(set(bav.keys)) == len(bav.behavior + bav.actors + bav.venues)


@pytest.mark.parametrize(
    ("word", "tag"),
    {"the": "DT", "annual": "JJ", "economy": "NN", "votes": "NNS", "kills": "VBZ", "closed": "VBD", "zzyx": ""}.items(),
)
def test_an_english_word_has_its_usual_class(word, tag):
    assert look_up(word).tag == tag
