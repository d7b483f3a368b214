"""Nobody waits for somebody else."""

import psycopg
import requests

from tests.site import ON_POSTGRESQL, POSTGRESQL_URL, Site, wait_for
from tests.stalled_clients import stalled_clients

LONG_POSTS = 1200  # of 20 kB: more than the server and the system hold for a paused download


def connections_to(site):
    with psycopg.connect(POSTGRESQL_URL) as connection:
        found = connection.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = %s", [site.database])
        return found.fetchone()[0]


def test_paused_downloads_hold_up_no_page_and_no_other_download():
    with Site(ON_POSTGRESQL) as site:
        rows = (f"{number},x,de,Kai,https://example.org/{number}{'a' * 20_000}\n" for number in range(LONG_POSTS))
        (site.folder / "long.csv").write_text("id,platform,language,text,link\n" + "".join(rows))
        site.run("import", site.folder / "long.csv")
        site.serve("--web-only")
        admin = site.sign_in()
        with stalled_clients(site, admin, downloads=14, half_requests=5):
            for address in ("/health/", "/imports/", "/api/search?q=fire"):
                assert admin.get(site.url + address, timeout=30).ok
            assert admin.get(f"{site.url}/imports/posts.csv", timeout=60).text.count("\n") == LONG_POSTS + 1
            if ON_POSTGRESQL:
                wait_for(lambda: connections_to(site) < 10, "the downloads to disconnect", seconds=30)
        assert "Traceback" not in site.log


def test_an_extra_web_process_that_dies_is_replaced():
    with Site() as site:
        server = site.serve("--web-only", "--processes", 2)
        [extra] = server.children()
        extra.kill()
        [replacement] = wait_for(lambda: [child for child in server.children() if child != extra], "a new process")
        server.suspend()  # so that only the new one can answer
        try:
            assert requests.get(f"{site.url}/health/", timeout=60).ok
        finally:
            server.resume()
        site.stop()
        assert not replacement.is_running()
