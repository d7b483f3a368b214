"""A ranker's report as charts."""

from dataclasses import replace

from ranking.relevance.tables import RankerReport, System, systems_by_key
from twitrank.core.charts import STYLES, Bar, Chart, Series, bar_chart, line_chart, scatter_chart
from twitrank.core.translation import gettext, gettext_lazy

_OWN_SYSTEMS = ("model", "newest", "ideal", "bm25", "published", "search")
_BY_RANK = {"dcg": "DCG", "ndcg": "nDCG", "precision": gettext_lazy("Precision")}
_BY_QUERY = {"dcg10": "DCG@10", "dcg_all": gettext_lazy("DCG over all positions"), "ndcg10": "nDCG@10"}


def _systems(report: RankerReport) -> list[System]:
    """In one order everywhere, so that a ranker keeps its colour. Outside runs follow, best first."""
    systems = systems_by_key(report)
    own = [systems.pop(key) for key in _OWN_SYSTEMS if key in systems]
    return own + sorted(systems.values(), key=lambda run: -run["measures"]["ndcg10"]["mean"])


def headline_chart(report: RankerReport) -> Chart:
    measure = report["measures"][0]
    bars = []
    for index, system in enumerate(_systems(report)):
        figure = system["measures"][measure["key"]]
        interval = () if figure["low"] is None else (figure["low"], figure["high"])
        bars.append(Bar(system["label"], figure["mean"], interval, style=index))
    bars.sort(key=lambda bar: -bar.value)
    # xgettext:no-python-format
    title = gettext("{label}, with 95% intervals", label=measure["label"])
    return replace(bar_chart(title, bars, measure["label"]), name="ndcg10")


def charts_by_rank(report: RankerReport) -> list[Chart]:
    charts = []
    for key, label in _BY_RANK.items():
        curves = [(system["label"], system["by_rank"][key]) for system in _systems(report)[: len(STYLES)]]
        series = [Series(name, range(1, len(values) + 1), values) for name, values in curves]
        charts.append(line_chart(gettext("{label} by rank", label=label), series, gettext("Rank"), label))
    return charts


def charts_against_others(report: RankerReport) -> list[Chart]:
    """One dot a query: above the diagonal, this model did better."""
    queries = report["by_query"]
    ours, words = [query["ndcg10"]["model"] for query in queries], [query["words"] for query in queries]
    charts = []
    for system in _systems(report):
        if system["key"] not in ("model", "search", "ideal"):
            theirs = [query["ndcg10"][system["key"]] for query in queries]
            wins = sum(a > b for a, b in zip(ours, theirs, strict=True))
            losses = sum(a < b for a, b in zip(ours, theirs, strict=True))
            title = gettext(
                "{label}: this model wins {wins}, loses {losses}", label=system["label"], wins=wins, losses=losses
            )
            series = [Series(gettext("Queries"), theirs, ours, labels=words)]
            chart = scatter_chart(title, series, f"{system['label']}, nDCG@10", gettext("This model"), diagonal=True)
            charts.append(replace(chart, name=f"against-{system['key']}"))
    return charts


def charts_by_query(report: RankerReport) -> list[Chart]:
    return [_chart_by_query(report, key, label) for key, label in _BY_QUERY.items()]


def _chart_by_query(report: RankerReport, key: str, label: str) -> Chart:
    """The published comparison: model, newest first and ideal over the queries, from the poorest to the richest."""
    queries = sorted(report["by_query"], key=lambda query: (query[key]["ideal"], query[key]["model"]))
    series = [
        Series(system["label"], range(1, len(queries) + 1), [query[key][system["key"]] for query in queries])
        for system in _systems(report)
        if system["key"] in ("model", "newest", "ideal")
    ]
    return line_chart(
        gettext("{label} by query", label=label), series, gettext("Queries, in order of their ideal figure"), label
    )


def learning_charts(report: RankerReport) -> list[Chart]:
    """One, or none for a report without a learning curve."""
    points = report["learning_curve"]
    grades, means = ([point[key] for point in points] for key in ("grades", "ndcg10"))
    low, high = ([point["ndcg10"] if point[key] is None else point[key] for point in points] for key in ("low", "high"))
    series = [Series(gettext("This model"), grades, means, low, high)]
    return (
        [line_chart(gettext("Learning curve"), series, gettext("Grades trained on"), "nDCG@10", from_zero=False)]
        if points
        else []
    )


def weights_chart(report: RankerReport) -> Chart:
    weights = sorted(report["weights"], key=lambda signal: -abs(signal["weight"]))
    bars = [Bar(signal["label"], signal["weight"]) for signal in weights]
    return replace(
        bar_chart(gettext("Signal weights: how far each typically moves a score"), bars, gettext("Weight")),
        name="weights",
    )
