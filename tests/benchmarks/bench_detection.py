"""Detection, importance and their speed, by the methods of ../shared/data/README.md."""

import csv
import gzip
import os

from tests.benchmarks import entities
from tests.benchmarks.harness import DATA, QUICK, score, sized
from tests.benchmarks.newsroom import import_newsroom, time_the_experts
from tests.site import Site
from twitrank.text.languages import LANGUAGES

WEEK, WEEK_TRUTH = DATA / "events" / "week.csv.gz", DATA / "events" / "week-truth.csv"
PINNED = {"en": ["--expert", "nytimes.com"], "zh": []}
TARGETS = {
    ("en", "starter"): {"detect": 0.85},
    ("zh", "starter"): {"detect": 0.85},
    ("en", "published"): {"detect": 0.70},
    ("zh", "published"): {"within": 0.20},
    ("en", "default"): {"detect": 0.876, "within": 0.564, "overall": 0.842, "speed": 3000},
    ("zh", "default"): {"detect": 0.855, "detect-plain": 0.826, "within": 0.51, "speed": 2000},
}


def run(report):
    for language in sized(LANGUAGES, ["zh"]):  # `stories` has English
        with Site(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1") as site:
            train_and_measure(report, site, language)
    with Site() as site:
        week(report, site, "the starter")
        site.run("import", WEEK)
        site.run("train", "news")
        week(report, site, "after importing it and training")
    names(report)
    with Site() as site:
        import_newsroom(site, DATA / "news/en", experts_posts=108 * sized(300, 60), ordinary_posts=sized(10_000, 3000))
        site.run("train", "news", "--method", "published")
        report.add("One post through 108 experts", time_the_experts(site)["one_post"] * 1000, "ms", at_most=1)


def train_and_measure(report, site, language):
    quality(report, site, language, "starter")
    site.run("import", DATA / "news" / language / "history.csv.gz")
    site.run("import", "--headlines", DATA / "news" / language / "headlines.txt")
    outcome = site.run("train", "news", *PINNED[language])
    assert "is live" in outcome, outcome
    quality(report, site, language, "default")
    if QUICK:
        return
    speed(report, site, language)
    site.run("train", "news", "--method", "published")
    quality(report, site, language, "published")
    if language == "en":
        site.run("import", WEEK)
        site.run("train", "news", "--method", "default")
        week(report, site, "trained on it and on the English timelines")


def week(report, site, system):
    figures = score(site, "week", WEEK_TRUTH, site.run("score", WEEK))
    report.add(f"Week: balanced accuracy, {system}", figures["balanced"], at_least=0.84)
    report.add(f"Week: urgent reports found, {system}", figures["urgent found"], at_least=0.93)


def quality(report, site, language, method):
    folder, targets, system = DATA / "news" / language, TARGETS[language, method], f"{LANGUAGES[language]}, {method}"
    for posts in sorted(folder.glob("detect*.csv"), reverse=True):
        if posts.stem != "detect-truth":
            figures = score(site, "detect", folder / "detect-truth.csv", site.run("score", posts))
            variant = " without 【】 and #" if posts.stem == "detect-plain" else ""
            report.add(f"News detection F1{variant}, {system}", figures["F1"], at_least=targets.get(posts.stem))
    figures = score(site, "sort", folder / "sort-truth.csv", site.run("score", folder / "sort.csv.gz"))
    report.add(f"Importance, Spearman within an account, {system}", figures["within"], at_least=targets.get("within"))
    if language == "en":  # the Chinese posts are by one account
        report.add(
            f"Importance, Spearman over all accounts, {system}", figures["overall"], at_least=targets.get("overall")
        )


def speed(report, site, language):
    """By CPU time, less start-up, in the hardest case: nearly every post is long and is news."""
    with gzip.open(DATA / "news" / language / "history.csv.gz", "rt", encoding="utf-8", newline="") as file:
        texts = [
            [row["created_at"], row["text"]] for row in csv.DictReader(file) if int(row["followers"] or 0) >= 10**7
        ]
    seconds = []
    for part in (texts[:100], texts):
        with (path := site.folder / "outlets.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["created_at", "text"], *part])
        before = sum(os.times()[2:4])
        site.run("score", path)
        seconds.append(sum(os.times()[2:4]) - before)
    rate, target = (len(texts) - 100) / (seconds[1] - seconds[0]), TARGETS[language, "default"]["speed"]
    report.add(f"Detect, sort and group {LANGUAGES[language]}: outlets' posts alone", rate, "posts/s", at_least=target)


def names(report):
    """On the odd-numbered posts: the rules were written with the even-numbered ones in view."""
    for language, name in LANGUAGES.items():
        posts = list(entities.read_posts(DATA / "entities" / f"{language}.conll", language))[1::2]
        taggers = {name: False} | ({f"{name}, jieba's tags (published)": True} if language == "zh" else {})
        for tagger, published in taggers.items():
            for role, f1 in entities.measure(posts, language, published).items():
                report.add(f"{role.title()} extraction F1, {tagger}", f1)
