"""Finds the queries and posts that a file names. Nothing is written until all of it is known to fit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError

from judging.exchange.destination import settle
from judging.exchange.lifecycle import refuse_if_undone
from judging.exchange.models import ImportedQuery
from judging.exchange.query_settings import Settings, add_query, apply_settings
from judging.exchange.records import FileQuery, Judgment, Problems, folded
from judging.exchange.report import ImportReport
from judging.exchange.storage import writing_to
from judging.exchange.trec import qrels_code
from judging.projects.models import Project
from judging.projects.selection import several_projects
from judging.queries.models import Query
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.files.problems import quoted
from twitrank.files.values import ids_were_rounded, may_be_rounded, rounded_id_error
from twitrank.people.models import User
from twitrank.posts.models import Import, Post
from twitrank.posts.store import find_keys

PostName = tuple[str, str]  # platform, or "" for any, and id


class _NamedQuery(NamedTuple):
    query: Query
    settings: Settings


class QueryLookup:
    """A project's queries, and those that an import will add once `save` is called."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.by_code = {query.code: query for query in Query.everything.filter(project=project.pk or 0)}
        self.by_words = defaultdict(list)
        for query in self.by_code.values():
            if not query.deleted_at:
                self.by_words[folded(query.words)].append(query)
        # Those that came by their words alone, as Quepid's do, take the first id that a file has for them.
        imported = Query.objects.filter(imports__added=True).exclude(imports__settings__has_key="code")
        self.without_id = set(imported.values_list("pk", flat=True))
        self.named: dict[int, _NamedQuery] = {}  # by the object's identity, since a new query has no key yet

    def add_topics(self, topics: Iterable[FileQuery], problems: Problems) -> None:
        usernames = {name.casefold(): name for name in User.objects.values_list("username", flat=True)}
        for topic in topics:
            try:
                _check(Query(code=topic.code, words=topic.words or "-", **topic.details))
                query = self.find(topic.code, topic.words, is_topic=True)
                self._fit_question(query, topic)
            except ValueError as error:
                problems.add(topic.line, error)
                continue
            settings = self.named[id(query)].settings
            settings |= topic.details
            if assigned := {usernames[name] for name in map(str.casefold, topic.assigned) if name in usernames}:
                settings["assigned"] = sorted(assigned)

    def _fit_question(self, query: Query, topic: FileQuery) -> None:
        """Grades of relevance and labels of news are the same numbers, so neither may pass for the other."""
        rates_importance = topic.details.get("rates_importance")
        if rates_importance is not None and not self.project.labels_news:
            raise ValueError(gettext("it is a sample for labelling news; import it into a project that labels news"))
        if rates_importance is None and self.project.labels_news:
            raise ValueError(
                gettext("it is an event query, and the project {name} labels news", name=quoted(self.project.name))
            )
        if query.pk and rates_importance not in (None, query.rates_importance):
            raise ValueError(gettext("the sample {code} is here already, with another scale", code=quoted(query.code)))
        query.rates_importance = rates_importance is not False

    def find(self, code: str, words: str, *, is_topic: bool = False) -> Query:
        """The query with this code or, without one, these words. If there is none, the words make one."""
        if code:
            query = self.by_code.get(code) or (None if words else self.by_code.get(qrels_code(code)))
        else:
            matches = self.by_words[folded(words)]
            if len(matches) > 1:
                raise ValueError(
                    gettext(
                        "{count} queries have the words {words}; add a query_id column",
                        count=len(matches),
                        words=quoted(words),
                    )
                )
            query = matches[0] if matches else None
        if query and query.deleted_at:
            raise ValueError(
                gettext(
                    "the query id {code} belongs to a deleted query; restore or purge it under Grades, Assignments",
                    code=quoted(code),
                )
            )
        if query and words and folded(words) != folded(query.words):
            raise ValueError(
                gettext("the query id {code} is already taken by {words}", code=quoted(code), words=quoted(query.words))
            )
        if not (query or words):
            cause = (
                gettext("has no words") if is_topic else gettext("is unknown; import its topics or queries file first")
            )
            raise ValueError(gettext("the query {code} {cause}", code=quoted(code), cause=cause))
        if not (query or is_topic) and self.project.labels_news:
            raise ValueError(
                gettext(
                    "the project {name} labels news, and has no sample {words}",
                    name=quoted(self.project.name),
                    words=quoted(words),
                )
            )
        is_new_code = bool(code) and (not query or query.pk in self.without_id)
        query = query or self._awaiting_id(words) or self._draft(code, words)
        named = self.named.setdefault(id(query), _NamedQuery(query, {}))
        if is_new_code:
            self.without_id.discard(query.pk)
            self.by_code[code] = query
            named.settings["code"] = code
        return query

    def _awaiting_id(self, words: str) -> Query | None:
        return next((query for query in self.by_words[folded(words)] if query.pk in self.without_id), None)

    def _draft(self, code: str, words: str) -> Query:
        query = Query(code=code, words=" ".join(words.split()), fixed=True, **self.project.default_rules)
        _check(query)
        self.by_words[folded(words)].append(query)
        return query

    def save(self, source: Import, report: ImportReport) -> dict[Query, ImportedQuery]:
        imported, project = {}, settle(self.project)
        # Those with a code go first, so that a code made from words cannot take it.
        for query, settings in sorted(self.named.values(), key=lambda named: "code" not in named.settings):
            with writing_to(query):
                refuse_if_undone(source)
                if query.pk:
                    imported[query] = apply_settings(query, settings, source, report)
                else:
                    query.project = project
                    imported[query] = add_query(query, settings, source)
                    report.queries += 1
        report.project = project.name if several_projects() else ""
        return imported


def _check(query: Query) -> None:
    try:
        query.clean_fields()
    except ValidationError as error:
        name, causes = next(iter(error.message_dict.items()))
        raise ValueError(f"{name}: {causes[0][:200].rstrip('.')}") from None


def find_posts(judgments: Sequence[Judgment], problems: Problems) -> dict[PostName, int]:
    """The keys of the stored posts among those that the judgments name."""
    lines = {(judgment.platform, judgment.post_id): judgment.line for judgment in judgments if judgment.post_id}
    keys: dict[PostName, int] = {}
    for platform in {platform for platform, _ in lines}:
        ids = [post_id for of, post_id in lines if of == platform]
        found = find_keys(platform or None, ids)
        if platform:  # a post may have been stored without its platform
            found |= find_keys("", [post_id for post_id in ids if post_id not in found])
        keys |= {(platform, post_id): key for post_id, key in found.items()}
    missing = [name for name in lines if name not in keys]
    for ids in chunks((post_id for platform, post_id in missing if not platform), 500):
        for post_id in Post.objects.filter(source_id__in=ids).values_list("source_id", flat=True).distinct():
            problems.add(
                lines["", post_id],
                gettext("the id {post_id} is on two platforms; add a platform column", post_id=quoted(post_id)),
            )
    if ids_were_rounded(post_id for _, post_id in missing):
        for platform, post_id in missing:
            if may_be_rounded(post_id):
                problems.add(lines[platform, post_id], rounded_id_error(post_id))
    return keys
