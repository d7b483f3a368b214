"""The judging desk with 100,000 candidates in one query, on SQLite, with the smart order at work, among 50 projects."""

import csv
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.harness import DATA, measure, p95, sized
from tests.benchmarks.relevance import years
from tests.benchmarks.synthetic import write_site
from tests.browsers import chromium
from tests.desk.editors import HttpEditor
from tests.site import SCORE_POSTS, Site

CANDIDATES = sized(100_000, 15_000)
QUERY = 1
OTHER_PROJECTS = """
from judging.projects.lifecycle import add_project
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from twitrank.posts.models import Post
keys = list(Post.objects.values_list("pk", flat=True)[:50])
for number in range(49):
    project = add_project(f"Study {number}")
    project.open_to_all = True
    project.save()
    for each in range(10):
        add_candidates(Query.objects.create(project=project, words=f"event {each}", fixed=True), keys)
"""

# From the key's own time stamp to the end of the first frame that is drawn with another post.
WATCH_KEYS = """
    window.delays = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
        const since = pressed;
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - since)));
    }).observe(document.getElementById("post"), { childList: true });
"""
BYTES_LOADED = """
    performance.getEntries().filter((entry) => "decodedBodySize" in entry).reduce(
        (sum, entry) => sum + Math.max(entry.transferSize, entry.decodedBodySize), 0)
"""


def run(report):
    with Site() as site:
        ids, _ = add_candidates(site)
        site.python(SCORE_POSTS)  # or a worker would be finding the news in them meanwhile
        site.python(OTHER_PROJECTS)
        site.serve()
        sessions = [site.sign_in(f"editor_{number}", "editor").cookies.get_dict() for number in range(8)]
        in_the_browser(report, site, sessions[0])
        over_http(report, site, sessions)
        site.stop()
        export(report, site, ids)
    if DATA.is_dir():
        import_microblog(report)


def add_candidates(site):
    synthetic = write_site(site.folder / "synthetic", CANDIDATES)
    site.run("import", synthetic.posts)
    with synthetic.posts.open(encoding="utf-8-sig", newline="") as posts:
        ids = [(post["platform"], post["id"]) for post in csv.DictReader(posts)]
    import_rows(
        site, ["query", "platform", "post_id", "grade"], ([synthetic.searches["event"][0], *one, ""] for one in ids)
    )
    return ids, synthetic.searches


def import_rows(site, header, rows):
    with (site.folder / "judgments.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([header, *rows])
    site.run("import", site.folder / "judgments.csv")


def in_the_browser(report, site, cookies):
    with chromium() as browser:
        context = browser.new_context()
        context.add_cookies([{"name": name, "value": value, "url": site.url} for name, value in cookies.items()])
        page = context.new_page()
        page.goto(f"{site.url}/judge/{QUERY}/", wait_until="networkidle")
        report.add("Judging page, first load, uncompressed", page.evaluate(BYTES_LOADED) / 1000, "kB", at_most=100)
        page.evaluate(WATCH_KEYS)
        keys = sized(200, 50)
        for number in range(keys):
            page.keyboard.press(str(number % 4))
            time.sleep(0.1)
        page.get_by_text("All saved").wait_for()
        delays = page.evaluate("delays")
    report.add("Keys a grade", keys / count_answers(site), at_most=1)
    report.add("Key to next post in Chromium, p95", p95(delays), "ms", at_most=30)


def over_http(report, site, sessions):
    before = count_answers(site)
    alone = HttpEditor(site.url, sessions[0], QUERY).grade(500)
    report.add("Save a grade and get the next post, p95", p95(alone.milliseconds), "ms", at_most=15)

    editors = [HttpEditor(site.url, cookies, QUERY) for cookies in sessions]
    started = time.perf_counter()
    with ThreadPoolExecutor(len(editors)) as pool:
        list(pool.map(lambda editor: editor.grade(250), editors))
    graded = [candidate for editor in editors for candidate in editor.saved.values()]
    report.add("8 editors flat out", len(graded) / (time.perf_counter() - started), "grades/s", at_least=300)
    astray = abs(count_answers(site) - before - len(alone.saved) - len(graded)) + len(graded) - len(set(graded))
    report.add("8 editors flat out, grades lost or doubled", astray, at_most=0)


def count_answers(site):
    return int(site.python("from judging.desk.models import Answer; print(Answer.objects.count())"))


def export(report, site, ids):
    header = ["query_id", "platform", "post_id", "grade", "editor", "time", "seconds"]
    code = site.python("from judging.queries.models import Query; print(Query.objects.earliest('pk').code)").strip()
    rows = (
        [code, *one, number % 4, f"editor_{number % 8 + 8}", 1_780_000_000 + number, 3.5]
        for number, one in enumerate(ids)
    )
    import_rows(site, header, rows)
    for kind in ("judgments", "qrels"):
        cost = measure(site, "export", kind)
        assert cost.output.count("\n") >= len(set(ids))
        report.add(f"Export {CANDIDATES:,} grades as {kind}", cost.seconds, "s", at_most=3)


def import_microblog(report):
    with Site() as site:
        report.add(
            "Import the microblog collections, with their judgments",
            measure(site, "import", *years()).seconds,
            "s",
        )
