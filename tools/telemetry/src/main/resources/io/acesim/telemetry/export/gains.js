"use strict";

/** A comparison's gains, split into software and hardware, with their intervals. */
function gainsView(parent) {
  const { element, colour } = acesim;
  const BUDGETS = { equal_area: "At equal area", equal_power: "At equal power" };
  const holder = element("div", { id: "gains" });
  parent.append(holder);
  let [shown, chart] = ["", null];

  const times = (ratio) => (ratio === undefined ? "-" : `×${ratio.toFixed(3)}`);

  function options(runs, budgets) {
    const [first, ...rivals] = runs;
    const marks = [["Gain", "circle", (gain) => gain.hardware], ...budgets.map((key, at) => [BUDGETS[key], ["diamond", "triangle"][at], (gain) => gain[key]?.hardware])];
    const ink = colour("text");
    const whisker = (params, at) => {
      const [[from, y], [to]] = [1, 2].map((end) => at.coord([at.value(end), at.value(0)]));
      const line = (x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style: { stroke: ink } });
      return { type: "group", children: [line(from, y, to, y), line(from, y - 5, from, y + 5), line(to, y - 5, to, y + 5)] };
    };
    const intervals = rivals.flatMap(({ gain }, row) => (gain.interval ? [[row, ...gain.interval]] : []));
    // A gain of a thousandth must not fill the plot.
    const [least, most] = acesim.extent([0.995, 1.01, ...intervals.flatMap((each) => each.slice(1)), ...marks.flatMap(([, , of]) => rivals.map(({ gain }) => of(gain) ?? 1))]);
    const step = 10 ** Math.floor(Math.log10((most - least) / 2));
    return {
      remark: `Software alone gives ${first.name} ${times(first.gain.software)}; these gains are beyond that.${intervals.length ? " Lines are 80% intervals." : ""}`,
      grid: { left: 10, right: 30, top: marks.length > 1 ? 32 : 10, bottom: 28, containLabel: true },
      legend: { show: marks.length > 1, top: 0, data: marks.map(([name]) => name) },
      xAxis: { name: `Speed-up over ${first.name}`, nameLocation: "middle", nameGap: 26, min: step * Math.floor(least / step), max: step * Math.ceil(most / step), axisLine: { onZero: false }, axisLabel: { formatter: (ratio) => `×${acesim.number(ratio)}` } },
      yAxis: { type: "category", inverse: true, data: rivals.map(({ name }) => name), axisLine: { onZero: false } },
      series: [
        ...marks.map(([name, symbol, of]) => ({
          type: "scatter", name, symbol, symbolSize: 11, z: 3,
          data: rivals.map(({ gain }, row) => [of(gain), row]),
          markLine: { silent: true, symbol: "none", label: { show: false }, lineStyle: { color: colour("muted") }, data: name === "Gain" ? [{ xAxis: 1 }] : [] },
        })),
        { type: "custom", silent: true, renderItem: whisker, encode: { x: [1, 2], y: 0 }, data: intervals },
      ],
    };
  }

  function table(runs, budgets) {
    const drawn = runs.some(({ gain }) => gain.interval);
    const settings = (chose = {}) => Object.entries(chose).map(([key, value]) => `${key}=${value}`).join(" ") || "-";
    const columns = [
      ["Tuned", "l", ({ name }) => name],
      ["Total", "r", ({ gain }) => times(gain.total)],
      ["Software", "r", ({ gain }) => times(gain.software)],
      ["Hardware", "r", ({ gain }) => times(gain.hardware)],
      ...(drawn ? [["80% interval", "r", ({ gain }) => gain.interval?.map((end) => end.toFixed(3)).join(" to ") ?? "-"]] : []),
      ...budgets.map((key) => [BUDGETS[key], "r", ({ gain }) => times(gain[key]?.hardware)]),
      ...(drawn ? [["Depends most on", "l", ({ gain }) => gain.depends_on?.map(({ key }) => key).join(", ") || "-"]] : []),
      ["Chose", "l", ({ gain }) => settings(gain.chose)],
    ];
    return format.table(columns.map(([heading]) => heading), runs.map((run) => columns.map(([, , of]) => of(run))), columns.map(([, side]) => side).join(""));
  }

  return (all, selectedId) => {
    const group = all.find(({ id }) => id === selectedId)?.comparison?.id;
    const runs = all.filter((run) => run.comparison?.id === group && run.gain?.hardware !== undefined);
    if (shown === (shown = JSON.stringify(runs.map(({ name, gain }) => [name, gain])))) return;
    chart?.remove();
    chart = null;
    // Without the first variant, nothing on show is what the gains are over.
    if (runs.length < 2 || !runs[0].gain.first) return;
    const budgets = Object.keys(BUDGETS).filter((key) => runs.some(({ gain }) => gain[key]));
    holder.dataset.subject = runs[0].subject ?? "";
    chart = acesim.chart(holder, "Gain from hardware, each with its best software", () => options(runs, budgets), 90 + 30 * runs.length);
    chart.figure.append(element("div", { className: "scrolls" }, table(runs, budgets)));
  };
}
