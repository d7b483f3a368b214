"""What an import of judgments did, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from twitrank.core.plurals import counted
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
    MergeOutcome.REPLACED: "In place of the same editor’s earlier answer: {count:,} ({names}).",
    MergeOutcome.OLDER: "Kept as history, behind a later answer: {count:,}.",
    MergeOutcome.OVERRULED: "Kept as history, behind an answer given here: {count:,} ({names}).",
    MergeOutcome.SUPERSEDED: "Anonymous answers that these replace, being the same: {count:,} ({names}).",
    MergeOutcome.KNOWN: "Here already: {count:,}.",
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
        queries = "1 query" if self.queries == 1 else f"{self.queries:,} queries"
        judgments = counted(stored.total(), "judgment")
        sentences = [f"Added {queries}, {counted(self.candidates, 'candidate')} and {judgments}."]
        if self.project:
            sentences.append(f"They are in the project “{self.project}”.")
        for outcome, remark in _REMARKS.items():
            if counts := self.by_editor(outcome):
                sentences.append(remark.format(count=counts.total(), names=_listed(list(counts))))
        by_name = {
            "Changed the settings of these queries: {}.": self.changed_queries,
            "Kept the settings made here, where the file has others, for these queries: {}.": self.unchanged_queries,
            "Kept apart from this site’s editors of the same names: {}. If they are the same people, undo this and "
            "import the file as our editors’ (--our-editors).": self.namesakes,
            "Taken for this site’s editors: {}. If they are other people, undo this and import the file with a team’s "
            "name (--team).": [name for name in self.taken_for_ours if name in stored],
        }
        sentences += [sentence.format(_listed(names)) for sentence, names in by_name.items() if names]
        if self.posts:
            sentences.append(f"Stored {counted(self.posts, 'post')} from the file’s texts.")
        if self.other_texts:
            sentences.append(
                f"The site has another text for {counted(self.other_texts, 'id')}: if the file’s ids are only row "
                "numbers, its grades went to the wrong posts, so undo this."
            )
        if self.missing:
            posts = counted(len(self.missing), "post")
            sentences.append(f"Left out {posts} that the site does not have, {missing_advice(self.missing)}")
        return " ".join(sentences)


def missing_advice(ids: Sequence[str]) -> str:
    return f"such as {', '.join(map(quoted, ids[:3]))}: import the posts, then this file again."


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
