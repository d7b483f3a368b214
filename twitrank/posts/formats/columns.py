"""Decides which column of a table holds which field: by the words in its name, checked against its values."""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import filterfalse

from twitrank.files.tables import column_key
from twitrank.platforms.formats import Layout
from twitrank.posts.formats import column_names, column_values
from twitrank.posts.formats.column_names import OWN_KEYS, Ranks
from twitrank.posts.formats.column_values import Cells, share
from twitrank.posts.formats.identity import is_address_of
from twitrank.posts.formats.known_formats import known_formats
from twitrank.posts.formats.links import parse_address
from twitrank.posts.formats.vocabulary import concepts_of

Sample = Mapping[str, Mapping[int, str]]  # each column's first values that are known, by their rows' numbers

_POST_COUNTS = ("reposts", "replies", "likes")
_AUTHOR_COUNTS = ("followers", "following", "statuses")
_IDENTIFYING = ("id", "text", "created_at", "author")
_OF_A_PROFILE = ("platform", "favourites", *_AUTHOR_COUNTS, *(each for each in OWN_KEYS.values() if "author" in each))
# A column may hold one of these beside another field.
_SHARED = ("address", "links")
_ORDER = (*_IDENTIFYING, "repost_of", "author_id", "author_verified")  # these have the first pick of the columns
# These leave their second-best columns to other fields. The rest keep them, for the rows that lack the best.
_SINGLE = ("author", "author_name", "author_verified", "platform", "reposted_author")


class Columns:
    """`chosen` is what the person who imports has said: a field's column, or "" for none."""

    def __init__(self, sample: Sample, chosen: Mapping[str, str]) -> None:
        self._sample = sample
        self._cells: dict[str, Cells] = {name: list(cells.values()) for name, cells in sample.items()}
        self._names = {column_key(name): name for name in reversed(list(sample))}
        layouts = (layout for formats in known_formats().values() for layout in formats.layouts)
        self.layout: Layout | None = next((layout for layout in layouts if layout.fits(self._names)), None)
        self.chosen = {**(self.layout.columns if self.layout else {}), **chosen}
        self._ranks: dict[str, Ranks] = {name: column_names.fields_named(name) for name in sample}
        if any(name.startswith("author.") for name in sample):  # then `user` is whose timeline it was found in
            self._ranks |= {name: {} for name in sample if name.startswith("user.")}
        self.is_own = self._has_own_header()
        self.fields: dict[str, list[str]] = {}  # each one's columns, best first
        self._choose()
        self.holds_accounts = "text" not in self.fields and self._is_all_profile()
        if self.holds_accounts or "followers" in self.fields:
            self._add_profile()
        if "text" not in self.fields and "text" not in self.chosen and not self.holds_accounts:
            self._take_any_text()
        if not self.is_export:
            self._find_addresses()

    def _has_own_header(self) -> bool:
        """A table that has TwitRank's names and states the platform is taken at its word, so that it reads back."""
        others = {field for name, ranks in self._ranks.items() if column_key(name) not in OWN_KEYS for field in ranks}
        missing = {field for field in _IDENTIFYING if column_key(field) not in self._names}
        platforms = self._cells.get(self._names.get("platform", ""))
        if platforms is None or "text" in missing or missing & others or self.chosen.keys() & _IDENTIFYING:
            return False
        return column_values.fits("platform", "platform", platforms)

    @property
    def is_export(self) -> bool:
        return self.is_own and self.fields.keys() >= {"deleted", "counts_at"}

    @cached_property
    def has_own_names(self) -> bool:
        names = [(field, self.fields[field][0]) for field in _IDENTIFYING if field in self.fields]
        return all(column_key(field) == column_key(name) for field, name in names)

    @property
    def used(self) -> dict[str, str]:
        """The field of each column that is read."""
        taken: dict[str, str] = {}
        for field in sorted(self.fields, key=lambda field: (field == "links", field in ("link", "address"), field)):
            for name in self.fields[field]:
                taken.setdefault(name, field)
        return {name: taken[name] for name in self._sample if name in taken}

    @property
    def hinted_platform(self) -> str:
        """The later platform wins, since tools for all of them borrow X's words."""
        for platform, formats in reversed(known_formats().items()):
            if formats.hint and any(formats.hint.search(key) for key in self._names):
                return platform
        return ""

    def likely_text(self) -> str:
        """The column to suggest where none has a name that says "text"."""
        prose = [name for name in self._unused() if column_values.is_prose(self._cells[name])]
        return max(prose, key=lambda name: sum(map(len, self._cells[name])), default="")

    def _choose(self) -> None:
        for field, name in self.chosen.items():
            if name and column_key(name) in self._names:
                self.fields[field] = [self._names[column_key(name)]]
        if self.is_own:
            own = {OWN_KEYS[key]: name for key, name in self._names.items() if key in OWN_KEYS}
            unused = self._unused()
            self.fields |= {field: [name] for field, name in own.items() if field not in self.chosen and name in unused}
        self._settle_favourites()
        named = dict.fromkeys(field for ranks in self._ranks.values() for field in ranks if field != "deleted")
        for field in dict.fromkeys((*_ORDER, *named)):
            self._assign(field, self._ranks)
        if "link" in self.chosen:
            self.fields.pop("links", None)

    def _assign(self, field: str, ranks: Mapping[str, Ranks]) -> None:
        if field in self.fields or field in self.chosen:
            return
        free = [name for name in self._sample if name not in self._chosen_names] if field in _SHARED else self._unused()
        fitting = [name for name in free if field in ranks[name] and self._fits(field, name)]
        if len(fitting) > 1:
            fitting.sort(key=lambda name: self._merit(field, name, ranks[name][field]), reverse=True)
        if field == "text":
            fitting = self._texts_of_one_post(fitting)
        if fitting:
            self.fields[field] = fitting[:1] if field in _SINGLE else fitting

    def _texts_of_one_post(self, names: list[str]) -> list[str]:
        """Only another form of the text can stand in for it. A comment's row may have its post's text too."""
        if any(map(_is_of_comment, self.fields.get("id", [])[:1])):
            names = list(filter(_is_of_comment, names)) or names
        is_longer_form = names and not {"full", "long"}.isdisjoint(concepts_of(names[0]) or ())
        spares = [name for name in names[1:] if is_longer_form or "text" in (concepts_of(name) or ())]
        spares = [name for name in spares if all(column_values.merit("text", self._cells[name]))]
        return [*names[:1], *filterfalse(_is_of_comment, spares)]

    @cached_property
    def _chosen_names(self) -> Collection[str]:
        return {self._names.get(column_key(name), "") for name in self.chosen.values()}

    def _unused(self) -> list[str]:
        taken = {name for field, names in self.fields.items() if field not in _SHARED for name in names}
        return [name for name in self._sample if name not in taken]

    def _fits(self, field: str, name: str) -> bool:
        meaning = " ".join(concept for concept in concepts_of(name) or () if concept != "post") or "post"
        if column_key(name) == column_key(field):
            meaning = ""
        return column_key(name) == field == "text" or column_values.fits(field, meaning, self._cells[name])

    def _merit(self, field: str, name: str, rank: int) -> tuple[object, ...]:
        cells = self._cells[name]
        if field == "created_at":  # `timestamp` and `date` are equally good names
            return *column_values.merit(field, cells), -(rank // 2), column_values.time_precision(cells), -rank
        if field == "address":  # a URI is the id itself
            return "uri" in column_key(name), -rank
        return *column_values.merit(field, cells), -rank

    def _settle_favourites(self) -> None:
        """X counts an author's likes under this name, and Mastodon a post's."""
        counts = [name for name, ranks in self._ranks.items() if ranks.keys() & {*_POST_COUNTS, *_AUTHOR_COUNTS}]
        unclear = [name for name in counts if self._ranks[name].keys() >= {"likes", "favourites"}]
        has_likes = any("likes" in self._ranks[name] for name in counts if name not in unclear)
        is_own_spelling = all(column_key(name) in OWN_KEYS for name, ranks in self._ranks.items() if ranks)
        for name in unclear:
            at = counts.index(name)
            beside = {field for other in counts[max(at - 1, 0) : at + 2] for field in self._ranks[other]}
            among_authors = not beside.isdisjoint(_AUTHOR_COUNTS) and beside.isdisjoint(("reposts", "replies"))
            field = "favourites" if has_likes or among_authors or is_own_spelling else "likes"
            self._ranks[name] = {field: self._ranks[name][field]}

    def _is_all_profile(self) -> bool:
        has_profile = "followers" in self.fields and self.fields.keys() & {"author", "author_id", "id"}
        if not has_profile or self.fields.keys() & {*_POST_COUNTS, "address"}:
            return False
        unknown = [name for name in self._unused() if concepts_of(name) is None]
        return not any(column_values.is_prose(self._cells[name]) and self._is_long(name) for name in unknown)

    def _is_long(self, name: str) -> bool:
        return share(self._cells[name], lambda cell: len(cell.encode()) > 40) >= 0.5

    def _add_profile(self) -> None:
        if self.holds_accounts:
            self.fields = {field: names for field, names in self.fields.items() if field in _OF_A_PROFILE}
        elif "text" not in self.fields:
            self._take_any_text()
        ranks = {name: column_names.profile_fields_named(name, self.holds_accounts) for name in self._sample}
        for field in dict.fromkeys(field for each in ranks.values() for field in each):
            self._assign(field, ranks)

    def _take_any_text(self) -> None:
        ranks = {name: column_names.rank_as_any_text(name) for name in self._unused()}
        prose = [(rank, name) for name, rank in ranks.items() if rank and column_values.is_prose(self._cells[name])]
        if prose and "text" not in self.chosen:
            self.fields["text"] = [min(prose, key=lambda each: each[0])[1]]

    def _find_addresses(self) -> None:
        """Under any name, a column is the posts' own address if it agrees with their ids."""
        ids = self._sample[self.fields["id"][0]] if "id" in self.fields else {}
        links = self.fields.get("link", [])
        # Under TwitRank's names, `link` is another page unless the ids show otherwise.
        in_doubt = links if self.is_own or (ids and self.has_own_names) else []
        found = [name for name in self.fields.pop("address", []) if name not in in_doubt]
        has_true_ids = self.is_own or column_values.are_long_ids(list(ids.values()))
        for name in dict.fromkeys([*self._unused(), *links]):
            if name in found or name in self._chosen_names or column_names.may_be_of_another_post(name):
                continue
            if has_true_ids or name in in_doubt:
                agreeing = sum(is_address_of(cell, ids.get(row, "")) for row, cell in self._sample[name].items())
                found += [name] * (agreeing > len(self._sample[name]) / 2)
            elif share(self._cells[name], parse_address) == 1:
                found.append(name)
        if found:
            self.fields["address"] = found
        for field in ("link", "links"):  # a row in which such a column is no address has it as its link
            self.fields[field] = [name for name in self.fields.get(field, []) if name not in found]
            if not self.fields[field]:
                del self.fields[field]


def _is_of_comment(name: str) -> bool:
    return "reply" in (concepts_of(name) or ())
