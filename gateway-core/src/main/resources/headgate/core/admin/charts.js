// Draws a pool's samples with uPlot.

const CHART_HEIGHT = 170;
const CHART_FONT = "12px system-ui, sans-serif";

/** Where the largest value is this many times the smallest, only a log scale shows both. */
const LOG_RATIO = 25;

/** A lower top would give ticks that the labels round. */
const LEAST_TOP = 2;

const NOTABLE_OWN_DELAY_MILLIS = 5;

/** A canvas cannot read CSS variables, so each is resolved through an element. */
function colour(name, alpha = 1) {
  const probe = document.body.appendChild(element("i"));
  probe.style.color = `var(--${name})`;
  const [r, g, b] = getComputedStyle(probe).color.match(/[\d.]+/g);
  probe.remove();
  return `rgba(${r}, ${g}, ${b}, ${alpha})`;
}

class Chart {
  /**
   * `lines(samples)` gives the series, each as {label, colour, of(sample), dashed, bare, sparse}.
   * A bare one has no fill, and a sparse one is drawn across the samples that have no value.
   * `logFloor` is the least value on a log scale; without it the scale is always linear.
   */
  constructor(id, { lines, format, stacked = false, logFloor }) {
    Object.assign(this, { lines, format, stacked, logFloor });
    this.canvas = element("div");
    this.legend = element("div", "legend");
    document.getElementById(id).append(this.canvas, this.legend);
    new ResizeObserver(() => this.plot?.setSize(this.size())).observe(this.canvas);
  }

  size() {
    return { width: this.canvas.clientWidth, height: CHART_HEIGHT };
  }

  show(samples, seconds) {
    this.samples = samples;
    this.series = this.lines(samples);
    const end = (samples.at(-1)?.time_ms ?? Date.now()) / 1000;
    this.span = [end - seconds, end];

    let values = this.series.map(line => samples.map(line.of));
    this.log = this.needsLog(values.flat());
    if (this.log) {
      values = values.map(row => row.map(value => (value == null ? null : Math.max(value, this.logFloor))));
    }
    for (let i = 1; this.stacked && i < values.length; i++) {
      values[i] = values[i].map((value, at) => value + values[i - 1][at]);
    }

    const shape = JSON.stringify([this.series.map(line => line.label), this.log, colour("card")]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.plot?.destroy();
      this.plot = new uPlot(this.options(), [[], ...values.map(() => [])], this.canvas);
    }
    // Reversed, so that the first series is drawn last and on top.
    this.plot.setData([samples.map(sample => sample.time_ms / 1000), ...values.reverse()]);
    this.describe(this.plot.cursor.idx);
  }

  needsLog(values) {
    const positive = values.filter(value => value > 0).sort((a, b) => a - b);
    const low = positive[Math.floor(positive.length / 5)];
    return this.logFloor != null && positive.at(-1) > LOG_RATIO * Math.max(low, this.logFloor * 4);
  }

  options() {
    const axis = { stroke: colour("muted"), font: CHART_FONT, ticks: { show: false } };
    const top = this.series.length;
    const decades = (_, __, min, max) =>
      Array.from({ length: Math.round(Math.log10(max / min)) + 1 }, (_, i) => min * 10 ** i);
    return {
      ...this.size(),
      padding: [8, 6, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { range: () => this.span },
        y: this.log
          ? { distr: 3, range: (_, min, max) => uPlot.rangeLog(min ?? 1, max ?? 10, 10, true) }
          : { range: (_, __, max) => [0, Math.max(LEAST_TOP, max * 1.15)] },
      },
      axes: [
        { ...axis, size: 26, space: 90, grid: { show: false }, values: (_, ticks) => ticks.map(t => clock(t * 1000)) },
        {
          ...axis,
          size: 58,
          grid: { stroke: colour("line"), width: 1 },
          values: (_, ticks) => ticks.map(this.format),
          ...(this.log && { splits: decades, filter: (_, ticks) => ticks }),
        },
      ],
      series: [{}, ...this.series.toReversed().map(line => ({
        stroke: colour(line.colour),
        fill: line.dashed || line.bare ? undefined : colour(line.colour, this.stacked ? 0.45 : 0.12),
        width: this.stacked ? 0 : 2,
        dash: line.dashed ? [6, 4] : undefined,
        // With few requests, most seconds have no latency.
        spanGaps: line.sparse,
        points: { show: Boolean(line.sparse), size: 3, width: 0, fill: colour(line.colour) },
      }))],
      bands: this.stacked ? Array.from({ length: top - 1 }, (_, i) => ({ series: [i + 1, i + 2] })) : [],
      hooks: { draw: [plot => this.markPolicies(plot)], setCursor: [plot => this.describe(plot.cursor.idx)] },
    };
  }

  /** A line wherever a reload changed the policy, since that explains most sudden turns. */
  markPolicies(plot) {
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.fillStyle = colour("text", 0.8);
    ctx.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
    ctx.textBaseline = "top";
    this.samples.forEach((sample, at) => {
      if (at > 0 && sample.policy !== this.samples[at - 1].policy) {
        const x = plot.valToPos(this.samples[at - 1].time_ms / 1000, "x", true);
        const label = ` ${sample.policy} `;
        ctx.textAlign = x + ctx.measureText(label).width < bbox.left + bbox.width ? "left" : "right";
        ctx.fillRect(x, bbox.top, devicePixelRatio, bbox.height);
        ctx.fillText(label, x, bbox.top);
      }
    });
    ctx.restore();
  }

  /** The legend gives the values under the pointer, or else the newest. */
  describe(at) {
    const pointed = this.samples[at];
    const value = line => {
      if (pointed) return line.of(pointed);
      return newest(this.samples.slice(line.sparse ? -REMEMBERED : -1), line.of);
    };
    const entries = this.series.map(line => {
      const swatch = element("i");
      swatch.style.background = `var(--${line.colour})`;
      return element("span", "", swatch, line.label, element("b", "", this.format(value(line))));
    });
    const note = [pointed && `at ${clock(pointed.time_ms)}`, this.log && "log scale"].filter(Boolean).join(", ");
    this.legend.replaceChildren(...entries, element("span", "muted", note));
  }
}

/** Keeps a chart's legend to the lines that have something to show. */
const inUse = (samples, lines) => lines.filter(line => samples.some(line.of));

function requestLines(samples) {
  const line = (label, colour, of) => ({ label, colour, of: sample => of(sample) / sample.seconds });
  const ofPool = word => sample => (sample.refusals[word] ?? 0) - (sample.route_refusals?.[word] ?? 0);
  return [line("served", "green", sample => sample.served), ...inUse(samples, [
    line("server's 5xx", "violet", sample => sample.server_errors),
    line("client gave up", "red", sample => sample.abandoned),
    line("a route's own limit", "blue", sample => reasonsIn(sample.route_refusals)),
    ...Object.entries(REASONS).map(([word, [colour]]) => line(word, colour, ofPool(word))),
  ])];
}

function latencyLines(samples) {
  const longBodies = samples.some(each => isFarAbove(each.duration_ms - each.queue_wait_ms, each.latency_ms ?? 0));
  return [
    { label: "latency", colour: "violet", of: sample => sample.latency_ms, sparse: true },
    { label: "baseline", colour: "muted", of: sample => sample.baseline_ms, dashed: true },
    longBodies
      && { label: "whole request", colour: "blue", of: sample => sample.duration_ms, sparse: true, bare: true },
    samples.some(sample => sample.own_delay_ms >= NOTABLE_OWN_DELAY_MILLIS)
      && { label: "gateway's own delay", colour: "orange", of: sample => sample.own_delay_ms, bare: true },
  ].filter(Boolean);
}

function limitLines(samples) {
  return [
    { label: "limit", colour: "text", of: sample => sample.limit, dashed: true },
    { label: "in flight", colour: "blue", of: sample => sample.in_flight },
    ...inUse(samples, [
      { label: "streaming", colour: "green", of: sample => sample.streaming, bare: true },
      { label: "parked", colour: "pink", of: sample => sample.parked, bare: true },
    ]),
  ];
}

function createCharts() {
  return [
    new Chart("chart-requests", { lines: requestLines, format: count, stacked: true }),
    new Chart("chart-latency", { lines: latencyLines, format: millis, logFloor: 0.1 }),
    new Chart("chart-limit", { lines: limitLines, format: count, logFloor: 1 }),
    new Chart("chart-queue", {
      format: count,
      lines: () => [{ label: "waiting", colour: "amber", of: sample => sample.queued }],
    }),
  ];
}
