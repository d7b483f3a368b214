import random

import pytest
from django.core.files.base import ContentFile

from twitrank.core.errors import UserError
from twitrank.jobs import uploads

pytestmark = pytest.mark.django_db


def test_a_large_file_comes_back_whole_under_its_name():
    data = random.Random(0).randbytes(2_500_000)
    with uploads.unpacked_upload(uploads.save_upload([("疫情.csv", ContentFile(data))]).pk) as path:
        assert (path.name, path.read_bytes()) == ("疫情.csv", data)
    assert not path.exists()


def test_no_path_leads_out_of_the_folder():
    upload = uploads.save_upload([("../../a.csv", ContentFile(b"a")), ("/crawl/..\\b.csv", ContentFile(b""))])
    with uploads.unpacked_upload(upload.pk) as folder:
        assert {path.relative_to(folder).as_posix() for path in folder.rglob("*.csv")} == {"a.csv", "crawl/b.csv"}


def test_two_files_of_one_name_are_refused_rather_than_joined():
    with pytest.raises(UserError, match="same name"):
        uploads.save_upload([("a.csv", ContentFile(b"a")), ("A.csv", ContentFile(b"b"))])


def test_an_upload_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 3)
    with pytest.raises(UserError, match="twitrank import"):
        uploads.save_upload([("a.csv", ContentFile(b"four"))])


def test_a_name_of_more_bytes_than_a_disk_allows_keeps_its_end():
    upload = uploads.save_upload([("🌊" * 70 + ".csv", ContentFile(b"a"))])
    with uploads.unpacked_upload(upload.pk) as path:
        assert path.name.endswith("🌊.csv") and path.read_bytes() == b"a"
