"use strict";

/** Loads, occupancy and latencies over the stretch of time that the timeline shows. */
function seriesView(parent, viewport) {
  const { element, colour } = acesim;
  const BINS = 120;
  const HEIGHT_PX = 170;
  const SETTLE_MS = 120;
  const MARKED_POINTS = 16;
  const OWNERS = { compute: "Computation", communication: "Communication" };

  const grid = element("div", { className: "small-charts", id: "series" });
  parent.append(grid);
  const charts = new Map();
  let rank, warmUpPs;

  /** The mean of a line in each of equal bins, so a burst keeps its area however far out one is. */
  function binned(shares = []) {
    const edges = rank.series.edges_ps;
    const width = (viewport.to - viewport.from) / BINS;
    const points = [];
    for (let bin = 0, at = 0; bin < BINS; bin++) {
      const from = viewport.from + bin * width;
      const to = Math.min(from + width, edges.at(-1));
      if (to <= from) break;
      while (edges[at + 1] <= from) at++;
      let total = 0;
      for (let i = at; edges[i] < to; i++) total += (shares[i] ?? 0) * (Math.min(to, edges[i + 1]) - Math.max(from, edges[i]));
      points.push([from, total / (to - from)]);
    }
    return points.length ? [...points, [Math.min(viewport.to, edges.at(-1)), points.at(-1)[1]]] : [];
  }

  const line = (name, ink, data, more) => ({ type: "line", name, data, color: colour(ink), step: "end", symbol: "none", lineStyle: { width: 1.25 }, ...more });
  /** Stacks layers of [name, ink, shares]. On two value axes, ECharts would stack the times. */
  function stacked(layers) {
    let below = [];
    return layers.map(([name, ink, shares], at) => {
      below = binned(shares).map(([ps, share], bin) => [ps, share + (below[bin]?.[1] ?? 0), share]);
      return line(name, ink, below, { z: 20 - at, areaStyle: { opacity: 1 }, lineStyle: { width: 0 }, emphasis: { disabled: true } });
    });
  }

  const warmUp = () => ({
    silent: true,
    itemStyle: { color: colour("idle"), opacity: 0.3 },
    label: { position: "insideTopLeft", color: colour("muted"), fontSize: 10, opacity: 1 },
    data: [[{ name: "warm-up", xAxis: viewport.from }, { xAxis: Math.min(warmUpPs, viewport.to) }]],
  });

  function options(series, valueText, yAxis) {
    const { label } = viewport.ticks(5);
    const tooltip = (points) =>
      element("div", {}, element("b", {}, format.picoseconds(points[0].value[0])), ...points.map((point) => element("div", {}, `${point.seriesName}: ${valueText(point.value.at(-1))}`)));
    return {
      grid: { left: 52, right: 22, top: 30, bottom: 22 },
      legend: { type: "scroll", left: 0, top: 2, icon: "roundRect", itemWidth: 10, itemHeight: 10, textStyle: { fontSize: 11 } },
      tooltip: { trigger: "axis", formatter: tooltip },
      xAxis: {
        type: "value", min: viewport.from, max: viewport.to, splitNumber: 4, splitLine: { show: false },
        axisLabel: { formatter: label, fontSize: 11, showMinLabel: viewport.whole, showMaxLabel: false, hideOverlap: true },
      },
      yAxis: { type: "value", splitNumber: 2, axisLabel: { formatter: valueText, fontSize: 11 }, ...yAxis },
      series: series.map((each, at) => (at === 0 && warmUpPs > viewport.from ? { ...each, markArea: warmUp() } : each)),
    };
  }

  const shareOptions = (series) => options(series, format.percent, { min: 0, max: 1, interval: 0.5 });

  function latencyOptions(logs) {
    const points = (log, key) => log.intervals.map((each) => [Math.min(5e11 * (each.start_s + each.end_s), rank.series.edges_ps.at(-1)), each[key]]);
    const named = (log, percentile) => (logs.length > 1 ? `${OWNERS[log.owner]} ${percentile}` : percentile);
    const marks = (log, symbol, symbolSize) => ({ step: false, symbol, symbolSize, showSymbol: log.intervals.length <= MARKED_POINTS });
    const series = logs.flatMap((log) => [
      line(named(log, "p50"), log.owner, points(log, "p50_s"), marks(log, "circle", 3)),
      line(named(log, "p99"), log.owner, points(log, "p99_s"), { ...marks(log, "emptyTriangle", 4), lineStyle: { width: 1, type: "dashed" } }),
    ]);
    const chart = options(series, format.seconds, { min: 0 });
    // The legend then shows each line's own style.
    const rows = logs.flatMap((log) => [named(log, "p50"), named(log, "p99"), "\n"]).slice(0, -1);
    const legend = { ...chart.legend, type: "plain", data: rows, icon: undefined, itemWidth: 16, itemHeight: 6, itemGap: 3, textStyle: { fontSize: 10 } };
    return { ...chart, legend, grid: { ...chart.grid, top: 16 + 14 * logs.length } };
  }

  /** Each chart's title and what makes its options, for whatever probes this run has. */
  function wanted() {
    const { shares } = rank.series;
    const all = new Map();
    const lost = [...Object.entries(format.RESOURCES), ["exposed_communication", "exposed"]].filter(([key]) => shares.time?.[key]);
    if (lost.length) {
      const layers = () => stacked(lost.map(([key, name]) => [name, key in format.RESOURCES ? key : "communication", shares.time[key]]));
      all.set("Time lost to communication", () => options(layers(), format.percent, { min: 0 }));
    }
    const loads = Object.keys(rank.loads).filter((name) => !name.startsWith("endpoint.") && rank.loads[name].whole.compute);
    for (const name of loads.filter((each) => shares[each])) {
      const owners = Object.entries(OWNERS).filter(([owner]) => shares[name][owner]);
      const title = `${format.component(name)}${rank.loads[name].whole.compute.length > 1 ? ", mean load" : " load"}`;
      all.set(title, () => shareOptions(stacked(owners.map(([owner, text]) => [text, owner, shares[name][owner]]))));
    }
    const stores = [["endpoint.sram", "communication"], ["endpoint.fsms", "muted"]].filter(([name]) => shares[name]);
    if (stores.length) {
      all.set("ACE occupancy", () => shareOptions(stores.map(([name, ink]) => line(format.component(name), ink, binned(shares[name].fill ?? shares[name].communication)))));
    }
    for (const name of new Set(rank.latencies.map((log) => log.component))) {
      all.set(`${format.component(name)} latency`, () => latencyOptions(rank.latencies.filter((log) => log.component === name)));
    }
    return all;
  }

  let makers = new Map();
  function draw() {
    makers = wanted();
    if ([...makers.keys()].join() !== [...charts.keys()].join()) {
      charts.forEach((chart) => chart.remove());
      charts.clear();
      makers.forEach((_, title) => charts.set(title, acesim.chart(grid, title, () => makers.get(title)(), HEIGHT_PX)));
    } else {
      charts.forEach((chart) => chart.redraw());
    }
  }

  // Charts cost far more to draw than the timeline, so they wait until it rests.
  let timer;
  viewport.onChange(() => {
    clearTimeout(timer);
    if (rank) timer = setTimeout(draw, SETTLE_MS);
  });

  return (run, shownRank) => {
    [rank, warmUpPs] = [shownRank, format.warmUpPs(run)];
    draw();
  };
}
