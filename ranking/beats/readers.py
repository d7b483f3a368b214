"""Who follows a beat, who has it on their board, and what they have seen of it."""

from collections.abc import Sequence

from django.db.models import Q

from ranking.beats.models import Beat, Reader
from twitrank.people.models import User


def is_theirs(beat: Beat, person: User) -> bool:
    """A person follows their own beats and the site's, and has them on the board, until they choose otherwise."""
    return beat.owner_id in (None, person.pk)


def followers_of(beats: Sequence[Beat]) -> dict[int, list[User]]:
    """By beat: those whose inboxes get its alerts and briefings."""
    readers = Reader.objects.filter(beat__in=beats).exclude(follows=None)
    choices = {(beat, person): follows for beat, person, follows in readers.values_list("beat", "person", "follows")}
    owners = {beat.owner_id for beat in beats}
    concerned = Q() if None in owners else Q(pk__in=owners | {person for _, person in choices})
    people = list(User.objects.filter(concerned, is_active=True))
    return {
        beat.pk: [
            person
            for person in people
            if (beat.shared or person.pk == beat.owner_id)
            and choices.get((beat.pk, person.pk), is_theirs(beat, person))
        ]
        for beat in beats
    }


def readers_for(person: User, beats: Sequence[Beat]) -> list[Reader]:
    """One for each beat, with what they have not chosen filled in. These are for reading, and are never saved."""
    saved = {reader.beat_id: reader for reader in Reader.objects.filter(person=person)}
    readers = []
    for beat in beats:
        reader = saved.get(beat.pk) or Reader(person=person)
        reader.beat, reader.person = beat, person
        for choice in ("follows", "on_board"):
            if getattr(reader, choice) is None:
                setattr(reader, choice, is_theirs(beat, person))
        readers.append(reader)
    return readers


def note(person: User, beat: Beat, **fields: object) -> None:
    Reader.objects.update_or_create(person=person, beat=beat, defaults=fields)


def note_seen(reader: Reader, last_story: int) -> None:
    if reader.last_story is None or reader.last_story < last_story:
        note(reader.person, reader.beat, last_story=last_story)
        reader.last_story = last_story
