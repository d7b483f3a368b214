"""The backup file: a zip of manifest.json and one member a table, which is the same for either database.

A table's member is a series of frames. Each is a four-byte big-endian length, then a MessagePack list of rows.
"""

import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from twitrank.core.errors import UserError

FORMAT = 1
_LENGTH_BYTES = 4

Rows = Sequence[Sequence[Any]]


def write_table(archive: zipfile.ZipFile, table: str, batches: Iterable[Rows]) -> int:
    count = 0
    with archive.open(f"{table}.msgpack", "w", force_zip64=True) as member:
        for rows in batches:
            frame = msgspec.msgpack.encode(rows)
            member.write(len(frame).to_bytes(_LENGTH_BYTES) + frame)
            count += len(rows)
    return count


def read_table(archive: zipfile.ZipFile, table: str) -> Iterator[list[list[Any]]]:
    with archive.open(f"{table}.msgpack") as member:
        while size := member.read(_LENGTH_BYTES):
            yield msgspec.msgpack.decode(member.read(int.from_bytes(size)))


def write_manifest(archive: zipfile.ZipFile, **contents: Any) -> None:
    archive.writestr("manifest.json", json.dumps({"twitrank_backup": FORMAT, **contents}, indent=1))


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest = msgspec.json.decode(archive.read("manifest.json"), type=dict[str, Any])
    if manifest["twitrank_backup"] > FORMAT:
        raise UserError("A newer TwitRank made this backup. Upgrade, then restore it.")
    return manifest
