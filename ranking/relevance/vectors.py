"""Sentence vectors of English posts: computed once, in a job, and stored."""

import zlib
from collections.abc import Sequence

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ranking.learning.encoder import load_encoder
from ranking.relevance.methods.signals.candidates import link_words
from ranking.relevance.methods.signals.semantic import Meaning
from ranking.relevance.models import PostVector
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain
from twitrank.posts.models import Post
from twitrank.text.languages import guess_language
from twitrank.text.markup import as_sentence

_LANGUAGE = "en"
_POSTS_A_TURN = 30_000
_POSTS_A_STEP = 2000
_ROWS_A_TRANSACTION = 250
_KEYS_A_QUERY = 5000


def compute_missing(encoder: str, progress: Progress) -> str:
    """For every stored post. In turns, so that imports and training do not wait behind a large archive."""
    if not encoder:
        return gettext("The live ranker needs no vectors.")
    if compute_vectors(Post.objects.all(), encoder, progress, _POSTS_A_TURN) == _POSTS_A_TURN:
        raise RunAgain(timezone.now(), gettext("More posts are waiting for their vectors."))
    return gettext("Every English post has its vector.")


def compute_vectors(posts: QuerySet[Post], encoder: str, progress: Progress, most: int | None = None) -> int:
    """For those of the posts that lack one, newest first. Says how many that was."""
    checksum = _checksum(encoder)
    lacking = posts.filter(language=_LANGUAGE, deleted=False).exclude(vector__encoder=checksum)
    keys = list(lacking.order_by("-pk").values_list("pk", flat=True)[:most])
    for step, some in enumerate(chunks(keys, _POSTS_A_STEP)):
        progress.report(step * _POSTS_A_STEP, len(keys), gettext("Computing sentence vectors"))
        rows = list(Post.objects.filter(pk__in=some).values_list("pk", "text", "link"))
        if rows:
            texts = [f"{as_sentence(text)} {link_words(link)}" for _, text, link in rows]
            vectors = load_encoder(encoder, download=True).encode(texts)
            packed = (vectors * np.iinfo(np.int8).max / abs(vectors).max(axis=1, keepdims=True)).round().astype(np.int8)
            for batch in chunks(zip(rows, packed, strict=True), _ROWS_A_TRANSACTION):
                _store(batch, checksum)
    return len(keys)


@transaction.atomic
def _store(batch: Sequence[tuple[tuple[int, str, str], np.ndarray]], checksum: int) -> None:
    # A post may have been erased or completed while its vector was computed.
    current = Post.objects.filter(pk__in=[key for (key, _, _), _ in batch]).select_for_update(no_key=True)
    texts = dict(current.order_by("pk").values_list("pk", "text"))
    PostVector.objects.bulk_create(
        [
            PostVector(post_id=key, encoder=checksum, values=vector.tobytes())
            for (key, text, _), vector in batch
            if texts.get(key) == text
        ],
        update_conflicts=True,
        unique_fields=["post"],
        update_fields=["encoder", "values"],
    )


def meaning_of(words: str, keys: Sequence[int], encoder: str) -> Meaning | None:
    """The query's vector with the stored vectors of these posts, or None where there is nothing to compare."""
    if guess_language(words) != _LANGUAGE:
        return None
    stored: dict[int, bytes | memoryview] = {}
    for some in chunks(keys, _KEYS_A_QUERY):
        stored.update(
            PostVector.objects.filter(encoder=_checksum(encoder), post__in=some).values_list("post", "values")
        )
    if not stored:
        return None
    query = load_encoder(encoder, download=False).encode([words])[0]
    packed = b"".join(stored.get(key) or bytes(len(query)) for key in keys)
    posts = np.frombuffer(packed, np.int8).reshape(len(keys), -1).astype(np.float32)
    return Meaning(query, posts / np.linalg.norm(posts, axis=1, keepdims=True).clip(1))


def _checksum(encoder: str) -> int:
    return zlib.crc32(encoder.encode()) >> 1
