import zipfile

import pytest

from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.ops.backup.restore import restore_backup


@pytest.mark.parametrize("manifest", [b"[]", b"{}", b"\x80", b'{"name": "\x80"}'])
def test_another_programs_zip_is_refused(tmp_path, manifest):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("manifest.json", manifest)
    with pytest.raises(UserError, match="not a TwitRank backup"):
        restore_backup(tmp_path / "other.zip", Progress())
