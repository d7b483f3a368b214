"""Events whose stories a test chooses, whatever grouping would make of them."""

from datetime import timedelta

from ranking.news import events, stories
from ranking.news.models import Event, Story
from tests.factories import NOON
from tests.news.newsroom import story_of

OUTLET = {"author": "karsholmtimes", "author_name": "Karsholm Times", "author_verified": True, "followers": 50_000}
SINKING = "Ferry sinks off Karsholm in a heavy storm, coast guard says"
LIFEBOATS = "Lifeboats from three harbours are searching the eastern strait"
INQUIRY = "Transport minister orders an inquiry into the shipping company"
ONE_DEAD = "One dead after vessel goes down near the northern islands"
THREE_DEAD = "Death toll rises to 3 as divers reach the wreck on the seabed"


def at(hours):
    return NOON + timedelta(hours=hours)


def gather(*posts):
    """One event of these posts' stories."""
    found = [story_of(post) for post in posts]
    with stories.writing():
        events.move({story.pk for story in found}, found[0].event_id)
    return Event.objects.get(pk=found[0].event_id)


def event_of(newsroom, *reports):
    """From (text, hours after noon) pairs, each an outlet's post."""
    return gather(*(newsroom.publish(text, created_at=at(hours), **OUTLET)[0] for text, hours in reports))


def story_saying(text):
    return Story.objects.get(lead__text=text)


def listed_events(client, **parameters):
    return client.get("/api/events", parameters).json()["events"]


def headlines(items):
    return [item["headline"] for item in items]
