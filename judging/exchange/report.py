"""What an import of judgments did, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from twitrank.core.plurals import counted
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files.problems import quoted

_NAMES_SHOWN = 5


class MergeOutcome(Enum):
    """What became of an answer."""

    ADDED = auto()
    REPLACED = auto()
    OLDER = auto()
    OVERRULED = auto()
    SUPERSEDED = auto()  # this one is the site's, not the file's
    KNOWN = auto()


_STORED = (MergeOutcome.ADDED, MergeOutcome.REPLACED, MergeOutcome.OLDER, MergeOutcome.OVERRULED)
_REMARKS = {
    MergeOutcome.REPLACED: gettext_lazy("In place of the same editor’s earlier answer: {count:,} ({names})."),
    MergeOutcome.OLDER: gettext_lazy("Kept as history, behind a later answer: {count:,}."),
    MergeOutcome.OVERRULED: gettext_lazy("Kept as history, behind an answer given here: {count:,} ({names})."),
    MergeOutcome.SUPERSEDED: gettext_lazy("Anonymous answers that these replace, being the same: {count:,} ({names})."),
    MergeOutcome.KNOWN: gettext_lazy("Here already: {count:,}."),
}


@dataclass
class ImportReport:
    """As text, it is the line to show."""

    project: str = ""  # its name, on a site with several
    posts: int = 0
    other_texts: int = 0  # posts that the site has with another text than the file
    queries: int = 0
    changed_queries: list[str] = field(default_factory=list)  # by their ids
    unchanged_queries: list[str] = field(default_factory=list)  # although the file has other settings for them
    candidates: int = 0
    answers: Counter[tuple[MergeOutcome, str]] = field(default_factory=Counter)  # by outcome and editor's name
    namesakes: list[str] = field(default_factory=list)
    taken_for_ours: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # ids of posts that are not stored

    @property
    def complete(self) -> bool:
        """Whether the site has all that the file says."""
        return not (
            self.missing or self.other_texts or self.unchanged_queries or self.by_editor(MergeOutcome.OVERRULED)
        )

    def by_editor(self, *outcomes: MergeOutcome) -> Counter[str]:
        counts = Counter[str]()
        for (outcome, name), count in self.answers.items():
            if outcome in outcomes:
                counts[name] += count
        return counts

    def __str__(self) -> str:
        stored = self.by_editor(*_STORED)
        queries = counted(self.queries, "query")
        judgments = counted(stored.total(), "judgment")
        sentences = [
            gettext(
                "Added {queries}, {candidates} and {judgments}.",
                queries=queries,
                candidates=counted(self.candidates, "candidate"),
                judgments=judgments,
            )
        ]
        if self.project:
            sentences.append(gettext("They are in the project “{project}”.", project=self.project))
        for outcome, remark in _REMARKS.items():
            if counts := self.by_editor(outcome):
                sentences.append(remark.format(count=counts.total(), names=_listed(list(counts))))
        by_name = {
            gettext("Changed the settings of these queries: {}."): self.changed_queries,
            gettext(
                "Kept the settings made here, where the file has others, for these queries: {}."
            ): self.unchanged_queries,
            gettext(
                "Kept apart from this site’s editors of the same names: {}. If they are the same people, undo"
                " this and import the file as our editors’ (--our-editors)."
            ): self.namesakes,
            gettext(
                "Taken for this site’s editors: {}. If they are other people, undo this and import the file with"
                " a team’s name (--team)."
            ): [name for name in self.taken_for_ours if name in stored],
        }
        sentences += [sentence.format(_listed(names)) for sentence, names in by_name.items() if names]
        if self.posts:
            sentences.append(gettext("Stored {posts} from the file’s texts.", posts=counted(self.posts, "post")))
        if self.other_texts:
            sentences.append(
                gettext(
                    "The site has another text for {ids}: if the file’s ids are only row numbers, its grades went"
                    " to the wrong posts, so undo this.",
                    ids=counted(self.other_texts, "id"),
                )
            )
        if self.missing:
            posts = counted(len(self.missing), "post")
            sentences.append(
                gettext(
                    "Left out {posts} that the site does not have, {advice}",
                    posts=posts,
                    advice=missing_advice(self.missing),
                )
            )
        return " ".join(sentences)


def missing_advice(ids: Sequence[str]) -> str:
    return gettext("such as {ids}: import the posts, then this file again.", ids=", ".join(map(quoted, ids[:3])))


def _listed(names: Sequence[str]) -> str:
    more = gettext(" and {count:,} more", count=len(names) - _NAMES_SHOWN) if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
