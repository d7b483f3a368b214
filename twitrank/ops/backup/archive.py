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

Rows = Sequence[Sequence[Any]]


def write_table(archive: zipfile.ZipFile, table: str, batches: Iterable[Rows]) -> int:
    count = 0
    with archive.open(f"{table}.msgpack", "w", force_zip64=True) as member:
        for rows in batches:
            frame = msgspec.msgpack.encode(rows)
            member.write(len(frame).to_bytes(4) + frame)
            count += len(rows)
    return count


def read_table(archive: zipfile.ZipFile, table: str) -> Iterator[list[list[Any]]]:
    with archive.open(f"{table}.msgpack") as member:
        while size := member.read(4):
            yield msgspec.msgpack.decode(member.read(int.from_bytes(size)))


def write_manifest(archive: zipfile.ZipFile, **contents: Any) -> None:
    archive.writestr("manifest.json", json.dumps({"twitrank_backup": FORMAT, **contents}, indent=1))


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["twitrank_backup"] > FORMAT:
        raise UserError("A newer TwitRank made this backup. Upgrade, then restore it.")
    return manifest
