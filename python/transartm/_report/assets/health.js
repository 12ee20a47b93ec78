// The charts of the health panel.

function showHealth() {
  const { curves, bySize } = state.level;
  const margin = { l: 0, r: 10, t: 8, b: 0 };
  const titled = (text) => ({ text, standoff: 8 });
  const charts = curves.map(({ name, x, y }) => ({
    name: `${name} in training`,
    trace: { x, y, mode: "lines", line: { color: cssValue("accent"), width: 2 }, hoverinfo: "x+y" },
    layout: { margin, hovermode: "x", xaxis: axis({ title: titled("update"), showgrid: false }), yaxis: axis({ nticks: 6 }) },
  }));
  const measured = bySize.filter(({ coherence }) => coherence !== null);
  if (measured.length) {
    charts.unshift({
      name: "Coherence and size of each topic",
      trace: {
        mode: "markers",
        x: measured.map(({ size }) => size),
        y: measured.map(({ coherence }) => coherence),
        marker: { color: measured.map(colorOf), size: measured.length > 100 ? 5 : 9, opacity: 0.85 },
        customdata: measured.map(({ key }) => key),
        hoverinfo: "text",
        hovertext: measured.map(hoverOf),
      },
      layout: { margin, xaxis: axis({ title: titled("size"), tickformat: ".2~%", rangemode: "tozero", showgrid: false }), yaxis: axis({ nticks: 6 }) },
    });
  }
  refill($("#curves"), charts.map(({ name }) => panel(name, el("div.small-chart"))));
  $$("#curves .small-chart").forEach((element, i) => draw(element, [charts[i].trace], charts[i].layout));
}
