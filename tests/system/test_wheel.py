import subprocess
import sys
import zipfile

import requests

from tests.site import ROOT, Site


def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")

    # A demo must ignore the real site's services: these two do not exist.
    with Site(DATABASE_URL="postgres://127.0.0.1:1/real", REDIS_URL="redis://127.0.0.1:1") as site:
        site.command_line = lambda *arguments: [sys.executable, "-m", "twitrank", *map(str, arguments)]
        site.serve("--demo", cwd=tmp_path / "installed")
        browser = requests.Session()
        assert "fiction" in browser.get(site.first_admin_link).text
        assert browser.get(f"{site.url}/api/news").json()["stories"]
        assert browser.get(f"{site.url}/static/css/site.css").ok
        assert [path.name for path in (site.folder / "home").iterdir()] == ["demo"]
