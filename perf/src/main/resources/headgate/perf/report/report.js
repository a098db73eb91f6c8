// Draws each <figure data-chart>. uPlot sets labels as text, so nothing in the data becomes markup.
const COLOURS = new Map([
  ["none", "#d55e00"], ["bulkhead", "#e69f00"], ["semaphore", "#b36fc4"], ["gradient", "#1583d6"],
  ["reactive", "#009e73"], ["nginx", "#8a949e"], ["p99", "#e69f00"],
]);
const HEIGHT = 190;
const themed = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
const axis = { stroke: themed("--soft"), grid: { stroke: themed("--rule"), width: 1 }, ticks: { show: false } };

function series(line) {
  const colour = COLOURS.get(line.name) ?? "#1583d6";
  return {
    label: line.name,
    stroke: colour,
    width: line.name === "gradient" ? 2.5 : 1.75,
    // The two fixed limits lie on top of each other.
    dash: line.name === "semaphore" ? [5, 4] : [],
    points: { show: line.y.length < 12, fill: colour },
    value: (_, y) => (y == null ? "" : y.toLocaleString("en", { maximumSignificantDigits: 3 })),
  };
}

function drawMarker(plot, x) {
  if (x == null) return;
  plot.ctx.fillStyle = themed("--soft")();
  plot.ctx.fillRect(plot.valToPos(x, "x", true), plot.bbox.top, devicePixelRatio, plot.bbox.height);
}

for (const figure of document.querySelectorAll("figure[data-chart]")) {
  const chart = JSON.parse(figure.dataset.chart);
  const lines = chart.lines.filter((line) => line.y.some((y) => y != null));
  const options = {
    width: figure.clientWidth,
    height: HEIGHT,
    scales: { x: { time: false }, y: { range: (_, low, high) => [0, (high || 1) * 1.08] } },
    axes: [
      { ...axis, label: chart.xLabel, space: 64, size: 26, labelSize: 14, labelFont: "12px system-ui" },
      { ...axis, size: 58 },
    ],
    series: [{ label: chart.xLabel }, ...lines.map(series)],
    legend: { markers: { width: 0, fill: (plot, i) => plot.series[i].stroke() } },
    hooks: { drawAxes: [(plot) => drawMarker(plot, chart.marker)] },
  };
  const plot = new uPlot(options, [chart.x, ...lines.map((line) => line.y)], figure);
  new ResizeObserver(() => plot.setSize({ width: figure.clientWidth, height: HEIGHT })).observe(figure);
}

// What is folded would be missing from the paper.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((folded) => (folded.open = true)));
