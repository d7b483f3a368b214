from twitrank.posts.models.imports import Batch, Import, LeftOut
from twitrank.posts.models.pictures import CachedPicture
from twitrank.posts.models.posts import Account, Post, StoreState
from twitrank.posts.models.tombstones import Tombstone
from twitrank.posts.models.versions import AccountVersion, PostVersion
from twitrank.posts.models.words import Word, WordsCounted

__all__ = [
    "Account",
    "AccountVersion",
    "Batch",
    "CachedPicture",
    "Import",
    "LeftOut",
    "Post",
    "PostVersion",
    "StoreState",
    "Tombstone",
    "Word",
    "WordsCounted",
]
