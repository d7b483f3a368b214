from msgspec import Struct

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

DEFAULT_DEPTH = 20
LONGEST_TEAM = 50


class Options(Struct, kw_only=True):
    """All that a person can say about an import of judgments."""

    project: int | None = None  # its key
    scale: str = ""
    editor: str = ""  # signs the rows that name none
    team: str = ""  # the file's editors are this team's, whatever their names
    our_editors: bool = False  # they are this site's editors of the same names
    model_labelled: bool = False
    depth: int = DEFAULT_DEPTH  # how much of a TREC run is pooled
    test_percent: int | None = None  # of labels of news, the share to set aside for testing

    def check(self) -> None:
        if self.depth < 1:
            raise UserError(gettext("A run is pooled to a depth of 1 or more."))
        if not 0 <= (self.test_percent or 0) <= 100:
            raise UserError(gettext("The share for testing is from 0 to 100 per cent."))
        if len(self.team) > LONGEST_TEAM:
            raise UserError(
                gettext("A team’s name can have {longest_team} characters at most.", longest_team=LONGEST_TEAM)
            )
        if self.team and self.our_editors:
            raise UserError(gettext("A file’s editors are either another team’s or our own, not both."))
