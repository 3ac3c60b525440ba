"""The status as HTML, with charts drawn as inline SVG."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from bot.ops.tables import Table, figures, headline, tables
from workers.status import Status

STATIC = Path(__file__).with_name("static")
CHART_HEIGHT = 100


def render_page(status: Status) -> str:
    turns = [("turns", [minute.turns for minute in status.minutes])]
    latencies = [("p95", [m.p95_ms or 0 for m in status.minutes]), ("p50", [m.p50_ms or 0 for m in status.minutes])]
    cards = "".join(f"<div><dt>{name}</dt><dd>{escape(value)}</dd></div>" for name, value in figures(status).items())
    body = (
        f'<p id="health" class="{"bad" if status.problems else "good"}">{escape(headline(status))}</p><dl>{cards}</dl>'
        + _chart("Turns a minute", "", turns)
        + _chart("Latency, p50 and p95", " ms", latencies)
        + "".join(map(_table, tables(status)))
    )
    return (STATIC / "index.html").read_text("utf-8").replace("<!--status-->", body)


def _chart(title: str, unit: str, series: Sequence[tuple[str, Sequence[float]]]) -> str:
    peak = max(max(values) for _, values in series)
    bars = "".join(
        f'<rect class="{name}" x="{x}" width=".8" y="{CHART_HEIGHT * (1 - value / peak):.1f}" height="{CHART_HEIGHT}">'
        f"<title>{name}: {value:,.0f}{unit}</title></rect>"
        for name, values in series
        for x, value in enumerate(values)
        if value
    )
    box = f"0 0 {len(series[0][1])} {CHART_HEIGHT}"
    return (
        f'<section class="chart"><h2>{title}<small>peak {peak:,.0f}{unit}</small></h2>'
        f'<svg viewBox="{box}" preserveAspectRatio="none" role="img" aria-label="{title}">{bars}</svg>'
        "<footer><span>an hour ago</span><span>now</span></footer></section>"
    )


def _table(table: Table) -> str:
    head = "".join(f"<th>{column}</th>" for column in table.columns)
    rows = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in table.rows)
    content = f"<table><tr>{head}</tr>{rows}</table>" if rows else "<p>None.</p>"
    wide = any(len(cell) > 30 for row in table.rows for cell in row)
    return f'<section class="{"wide" if wide else ""}"><h2>{table.title}</h2>{content}</section>'
