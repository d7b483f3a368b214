"""News training at the paper's size: 108 experts with 1.3 million posts, and 300,000 ordinary posts."""

from tests.benchmarks.harness import DATA, measure, sized
from tests.benchmarks.newsroom import import_newsroom, time_the_experts
from tests.site import Site

EXPERTS_POSTS, ORDINARY_POSTS = sized((1_335_884, 300_000), (10_800, 3000))


def run(report):
    with Site() as site:
        import_newsroom(site, DATA / "news/en", EXPERTS_POSTS, ORDINARY_POSTS)
        for method in ("published", "default"):
            cost = measure(site, "train", "news", "--method", method)
            name = f"Train news, 108 experts, {EXPERTS_POSTS:,} posts, {method}"
            report.add(f"{name}: time", cost.seconds, "s", at_most=300)
            report.add(f"{name}: memory", cost.megabytes, "MB", at_most=2000)
        timings = time_the_experts(site)
        report.add("One post through 108 experts of that size", timings["one_post"] * 1000, "ms", at_most=1)
        report.add("One expert's update at that size", timings["update"], "s", at_most=1)
