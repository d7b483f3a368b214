from enum import Enum
from typing import NamedTuple


class Role(Enum):
    BEHAVIOR = "behavior"
    ACTOR = "actor"
    VENUE = "venue"


class Term(NamedTuple):
    role: Role
    written: str  # as the text spells it
    key: str  # the same for every spelling and inflection
