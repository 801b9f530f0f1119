"""A run as one HTML file that needs no network."""

from collections.abc import Iterable, Iterator
from html import escape

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from ser_core.evaluation.comparison import choose_test, compare
from ser_core.evaluation.papers import PAPERS
from ser_core.evaluation.run import Run
from ser_core.figures import results, tables
from ser_core.figures.papers import paper_tables
from ser_core.model.model import DISCLAIMER

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #14213d; background: #fff }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0; min-width: 50% }
caption { text-align: left; font-weight: 600 }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #ddd; text-align: left }
h2 { margin-top: 2.5rem }
"""


def html_report(run: Run, name: str, *, with_command: bool = True) -> str:
    head = f'<meta charset="utf-8"><title>{escape(name)}</title><style>{_STYLE}</style>'
    body = f"<h1>{escape(name)}</h1>" + "".join(_sections(run, with_command))
    script = f"<script>{get_plotlyjs()}</script>"
    return f'<!doctype html><html lang="en"><head>{head}{script}</head><body>{body}</body></html>'


def _sections(run: Run, with_command: bool) -> Iterator[str]:
    yield _list([*run.caveats(), *run.failures]) + _table(tables.score_table(run)) + _chart(results.score_chart(run))
    if run.paper:
        paper = PAPERS[run.paper]
        yield f"<h2>Beside the paper</h2><p>{escape(paper.citation)}</p>"
        yield from map(_table, paper_tables(run))
        yield "<h3>Where we differ</h3>" + _list(paper.differences)
    if len(run.results) > 1:
        yield f"<h2>Is the difference real?</h2><p>{escape(choose_test(run)[0])}</p>" + _list(
            each.sentence for each in compare(run)
        )
    for result in run.ranked():
        yield f"<h2>{escape(result.setting.title)}</h2>" + _list(run.remarks(result))
        charts = {"Confusion matrix": results.confusion_chart(run.confusion(result), run.labels)}
        charts |= results.diagnosis_charts(run, result)
        yield from (f"<h3>{title}</h3>{_chart(chart)}" for title, chart in charts.items())
    yield "<h2>Details</h2>"
    yield from map(
        _table, [tables.trait_table(run, "speaker"), tables.trait_table(run, "sex"), tables.record_table(run)]
    )
    if with_command:
        yield f"<p>To repeat it: <code>{escape(tables.command(run))}</code></p>"
    yield f"<p>{DISCLAIMER}</p>"


def _chart(chart: go.Figure) -> str:
    return chart.update_layout(template="plotly_white").to_html(
        full_html=False, include_plotlyjs=False, config={"displayModeBar": False}
    )


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"


def _table(table: tables.Table) -> str:
    rows = [("th", table.header), *(("td", row) for row in table.rows)]
    body = "".join("<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>" for tag, row in rows)
    return f"<table><caption>{escape(table.title)}</caption>{body}</table>"
