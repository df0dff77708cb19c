// Turns the figures that Figure.java describes, and scatter plots, into charts.
const figures = (() => {
  "use strict";

  const MARKED_POINTS = 40;
  const LEGEND_LETTERS = 72;
  const LABEL_GAP_PX = 12;
  const LABELLED_CELLS = 120;
  const LABELLED_POINTS = 20;
  /** Differences below this share of the values are not worth an axis or a colour scale without a word. */
  const SLIGHT = 0.05;
  /** What a series is about, by its name, and so which colour of the palette it has. */
  const MEANINGS = [
    [/^(?:contention_)?(sm|l2|noc|hbm)(?:_s| contention)$/, (match) => match[1]],
    [/^(?:[\w.]+, )?(compute|communication)$/, (match) => match[1]],
    [/^(?:exposed[_ ])?(compute|communication|idle)(?:_s)?$/, (match) => match[1]],
  ];
  const SYMBOLS = ["circle", "rect", "triangle", "diamond"];

  const isNumber = (value) => typeof value === "number";
  const gapped = (value) => (isNumber(value) ? value : "-");
  const OUTSIDE = "outside the constraints";
  const lines = (texts) => acesim.element("div", {}, ...texts.map((text) => acesim.element("div", {}, text)));

  const valuesOf = (series) => series.flatMap(({ values }) => values).filter(isNumber);
  const sentences = (...texts) => texts.filter(Boolean).join(" ");

  /** A legend wraps, since a saved chart cannot be scrolled; a very long one must. */
  function frame(series) {
    const rows = series.length > 1 ? Math.ceil(series.reduce((sum, { name }) => sum + name.length + 6, 0) / LEGEND_LETTERS) : 0;
    return {
      grid: { left: 16, right: 32, top: 40 + 24 * (rows > 4 ? 1 : rows), bottom: 30, containLabel: true },
      legend: { show: rows > 0, type: rows > 4 ? "scroll" : "plain", top: 6 },
    };
  }

  /** The palette's colour, if a figure's series are parts of a result and not values of a setting. */
  function inkOf({ seriesName }, name) {
    const meaning = MEANINGS.find(([pattern]) => pattern.test(name));
    return meaning && !seriesName ? { color: acesim.colour(meaning[1](name.match(meaning[0]))) } : {};
  }

  /** How far apart values are, as a share of the largest. */
  function spreadOf(values) {
    const [least, most] = acesim.extent(values);
    return most > least ? (most - least) / Math.max(most, -least) : 0;
  }

  function closeness(values, name) {
    const spread = spreadOf(values);
    if (values.length < 2 || spread >= SLIGHT) return "";
    return spread < 1e-7 ? `${name} is the same at every point.` : `${name} varies by only ${acesim.number(100 * spread, 2)}%.`;
  }

  const below = (name) => ({ name, nameLocation: "middle", nameGap: 31 });
  const above = (name) => ({ name, nameTextStyle: { align: "left" } });
  // Ticks are round numbers, so they are printed in full.
  const numeric = (unit) => ({ type: "value", axisLabel: { margin: LABEL_GAP_PX, hideOverlap: true, formatter: (value) => acesim.quantity(value, unit, 10) } });
  /** Starts at zero only if the values use half of that axis, or are all alike. */
  const fitted = (values, unit) => ({ ...numeric(unit), scale: spreadOf(values) > 1e-7 && spreadOf(values) < 0.5 });
  const isOutside = ({ outside = [] }, place) => outside.includes(place);
  const hollow = (borderColor) => ({ symbol: "circle", itemStyle: { color: acesim.colour("card"), borderColor, borderWidth: 1.5 } });
  const anyOutside = (series) => series.some(({ outside = [] }) => outside.length > 0);
  const named = (texts) => ({ type: "category", data: texts, axisLabel: { margin: LABEL_GAP_PX, ...(texts.length <= 8 && { interval: 0, hideOverlap: true }) } });

  /** Whether places may be spread evenly: names, or a few numbers with one step or one ratio. */
  function evenlySpread(numbers) {
    const steady = (gap) => numbers.slice(2).every((next, at) => Math.abs(gap(next, numbers[at + 1]) / gap(numbers[1], numbers[0]) - 1) < 0.01);
    return numbers.length <= MARKED_POINTS && (steady((a, b) => a - b) || steady((a, b) => Math.log(a / b)));
  }

  function byPlace({ x, value, series }) {
    const amount = acesim.amounts(valuesOf(series), value.unit);
    const formatter = ([{ dataIndex: at }]) =>
      lines([`${x.name}: ${x.texts[at]}`, ...series.map((each) => `${each.name}: ${amount(each.values[at])}${isOutside(each, at) ? `, ${OUTSIDE}` : ""}`)]);
    return { trigger: "axis", formatter };
  }

  /** Lines that would hide each other become one, with all their names. */
  function coinciding({ seriesName, series }) {
    if (!seriesName) return series;
    const byValues = new Map();
    for (const each of series) {
      const key = JSON.stringify([each.values, each.outside]);
      byValues.set(key, byValues.has(key) ? { ...each, name: `${byValues.get(key).name} = ${each.name}` } : each);
    }
    return [...byValues.values()];
  }

  function line(figure) {
    const { x, value } = figure;
    const series = coinciding(figure);
    const even = evenlySpread(x.numbers);
    // Shares that range widely get the whole of 0 to 1, so that neighbouring charts compare.
    const numbers = valuesOf(series);
    const shares = value.unit === "" && numbers.every((y) => y >= 0 && y < 1.001) && spreadOf(numbers) >= 0.5;
    const inks = series.map(({ name }) => inkOf(figure, name));
    const dashes = (at) => ["solid", "dashed", "dotted", [9, 3, 2, 3]][inks.slice(0, at).filter(({ color }) => color && color === inks[at].color).length % 4];
    const frames = frame(series);
    return {
      ...frames,
      legend: { ...frames.legend, ...(x.texts.length > MARKED_POINTS && { itemStyle: { opacity: 0 } }) },
      remark: sentences(closeness(numbers, value.name || "The figure"), anyOutside(series) && `Hollow points are ${OUTSIDE}.`),
      tooltip: byPlace(figure),
      xAxis: { ...below(x.name), ...(even ? { ...named(x.texts), boundaryGap: false } : numeric(x.unit)) },
      yAxis: { ...above(value.name), ...fitted(numbers, value.unit), ...(shares && { min: 0, max: 1 }) },
      series: series.map((each, at) => ({
        type: "line",
        name: each.name,
        ...inks[at],
        symbol: SYMBOLS[at % SYMBOLS.length],
        // Later symbols are smaller, so that one on top of another leaves both in sight.
        symbolSize: 7 + (series.length <= 4 ? 2 * (series.length - 1 - at) : 0),
        showSymbol: each.values.length <= MARKED_POINTS || anyOutside(series),
        lineStyle: { width: each.values.length <= MARKED_POINTS ? 2 : 1.2, type: dashes(at) },
        data: each.values.map((y, place) => ({
          value: even ? gapped(y) : [x.numbers[place], gapped(y)],
          ...(isOutside(each, place) && hollow(inks[at].color ?? acesim.colours("series")[at % 8])),
        })),
      })),
    };
  }

  const bars = (stack) => (figure) => ({
    ...frame(figure.series),
    remark: sentences(!stack && closeness(valuesOf(figure.series), figure.value.name), anyOutside(figure.series) && `Pale bars are ${OUTSIDE}.`),
    tooltip: byPlace(figure),
    xAxis: { ...below(figure.x.name), ...named(figure.x.texts) },
    yAxis: { ...above(figure.value.name), ...numeric(figure.value.unit) },
    series: figure.series.map((each) => ({
      type: "bar",
      name: each.name,
      ...inkOf(figure, each.name),
      stack,
      barMaxWidth: 56,
      data: each.values.map((y, place) => ({ value: gapped(y), itemStyle: { opacity: isOutside(each, place) ? 0.3 : 1 } })),
    })),
  });

  function heat({ x, value, seriesName, series }) {
    const cells = series.flatMap(({ values }, row) => values.map((each, column) => [column, row, each])).filter((cell) => isNumber(cell[2]));
    const values = valuesOf(series);
    const [min, most] = cells.length > 0 ? acesim.extent(values) : [0, 0];
    // Values that are nearly alike must look it.
    const max = Math.max(most, min + SLIGHT * Math.abs(min)) || 1;
    const text = acesim.amounts(values, value.unit);
    const outside = ([column, row]) => isOutside(series[row], column);
    const labelled = cells.length <= LABELLED_CELLS && x.texts.length <= 8;
    return {
      grid: { left: 16, right: 110, top: 40, bottom: 30, containLabel: true },
      remark: sentences(closeness(values, value.name), anyOutside(series) && `Cells with × are ${OUTSIDE}.`),
      tooltip: {
        formatter: ({ value: [column, row, each] }) =>
          lines([`${x.name}: ${x.texts[column]}`, `${seriesName}: ${series[row].name}`, `${value.name}: ${text(each)}`]),
      },
      xAxis: { ...below(x.name), ...named(x.texts) },
      yAxis: { ...above(seriesName), ...named(series.map(({ name }) => name)) },
      visualMap: { min, max, right: 8, top: "middle", text: [text(max), text(min)], formatter: text, inRange: { color: acesim.colours("heat") } },
      series: {
        type: "heatmap",
        itemStyle: { borderColor: acesim.colour("card"), borderWidth: labelled ? 2 : 0 },
        label: { show: true, fontSize: 11, formatter: ({ value: cell }) => sentences(outside(cell) && "×", labelled && text(cell[2])) },
        data: cells.map((cell) => ({ value: cell, label: { color: cell[2] - min > 0.6 * (max - min) ? "#fff" : "#000" } })),
      },
    };
  }

  function tornado(figure) {
    const [centre, ...sides] = figure.series;
    const origin = centre.values[0];
    const amount = acesim.amounts(valuesOf(figure.series), figure.value.unit);
    return {
      ...frame(sides),
      tooltip: byPlace(figure),
      xAxis: { ...below(figure.value.name), type: "value", axisLabel: { hideOverlap: true, formatter: (change) => amount(origin + change) } },
      yAxis: { type: "category", data: figure.x.texts, inverse: true, axisLabel: { interval: 0 } },
      series: sides.map(({ name, values }) => ({ type: "bar", name, barGap: "-100%", data: values.map((each) => gapped(isNumber(each) ? each - origin : each)) })),
    };
  }

  function parity({ x, value, series }) {
    const points = series.map(({ values }) => values.map((y, place) => [x.numbers[place], y, place]).filter(([, y]) => isNumber(y) && y > 0));
    const all = points.flat().flatMap(([across, up]) => [across, up]);
    const [least, most] = [all.reduce((a, b) => Math.min(a, b), Infinity), all.reduce((a, b) => Math.max(a, b), 0)];
    const wide = most > 10 * least;
    const round = (number, way) => (wide ? 10 ** way(Math.log10(number)) : way(number / 10 ** Math.floor(Math.log10(most) - 1) / 2) * 2 * 10 ** Math.floor(Math.log10(most) - 1));
    const [min, max] = [round(least, Math.floor), round(most, Math.ceil)];
    const axis = { ...numeric(value.unit), type: wide ? "log" : "value", min, max };
    const details = ([across, up, place]) => lines([x.texts[place], `${x.name}: ${acesim.quantity(across, x.unit)}`, `${value.name}: ${acesim.quantity(up, value.unit)}`]);
    const { grid, legend } = frame(series);
    return {
      grid,
      legend: { ...legend, data: series.map(({ name }) => name) },
      tooltip: { formatter: (point) => details(point.value) },
      xAxis: { ...below(x.name), ...axis },
      yAxis: { ...above(value.name), ...axis },
      series: [
        ...series.map(({ name }, at) => ({ type: "scatter", name, symbol: SYMBOLS[at % SYMBOLS.length], symbolSize: 7, data: points[at] })),
        { type: "line", silent: true, symbol: "none", z: 1, lineStyle: { color: acesim.colour("muted"), width: 1 }, data: [[min, min], [max, max]] },
      ],
    };
  }

  const KINDS = { line, bars: bars(undefined), "stacked-bars": bars("all"), heat, tornado, parity };

  /** A legend of bare numbers would not say what they count. A heat map has an axis for that. */
  function withNamedSeries(figure) {
    const { kind, seriesName, series } = figure;
    if (kind === "heat" || !seriesName || series.some(({ name }) => Number.isNaN(Number(name)))) return figure;
    return { ...figure, series: series.map((each) => ({ ...each, name: `${seriesName.split(".").at(-1)} ${each.name}` })) };
  }

  /** Appends a figure to `parent`, and returns what `acesim.chart` does. */
  const draw = (parent, figure) => acesim.chart(parent, figure.title, () => KINDS[figure.kind](withNamedSeries(figure)));

  /**
   * Options for points of one column against another. A column has a `name` and a `unit`. A group has a
   * `name`, `points` and perhaps a `style`; a point has `x`, `y`, a function for its `details` and perhaps a `label`.
   */
  function scatter(x, y, groups) {
    const along = (key) => groups.flatMap(({ points }) => points.map((point) => point[key]));
    const axis = (values, { unit }) => {
      if (!values.every(isNumber)) return named([...new Set(values.map(String))]);
      const [least, most] = acesim.extent(values);
      // The margin keeps the outermost points and their labels inside.
      return least > 0 && most > 50 * least ? { ...numeric(unit), type: "log" } : { ...fitted(values, unit), boundaryGap: [spreadOf(values) < 0.5 ? "4%" : 0, "8%"] };
    };
    const [xAxis, yAxis] = [axis(along("x"), x), axis(along("y"), y)];
    const place = (value, { type }) => (type === "category" ? String(value) : value);
    const { grid, legend } = frame(groups);
    return {
      heading: `${y.name} against ${x.name}`,
      remark: sentences(...[[y, "y"], [x, "x"]].map(([column, key]) => closeness(along(key).filter(isNumber), column.name))),
      grid: { ...grid, right: 56 },
      legend,
      tooltip: { formatter: ({ seriesIndex, dataIndex }) => lines(groups[seriesIndex].points[dataIndex].details()) },
      xAxis: { ...below(x.name), ...xAxis },
      yAxis: { ...above(y.name), ...yAxis },
      series: groups.map(({ name, points, style }, at) => ({
        type: "scatter",
        name,
        symbolSize: 7,
        progressive: 0,
        z: 10 - at,
        ...style,
        // Neighbours' labels go on opposite sides.
        data: points.map((point, nth) => ({ value: [place(point.x, xAxis), place(point.y, yAxis)], point, label: { position: (points.length - nth) % 2 ? [12, -9] : "left" } })),
      })),
    };
  }

  /** The same for a sweep's points, each of which also says if it is `feasible` and on the `front`. Labels give the `settings`. */
  function front(x, y, points, objectives, settings) {
    const best = points.filter((point) => point.front).sort((a, b) => a.x - b.x);
    // A line through the front means something only between its own two objectives.
    const joined = objectives.length === 2 && x.name !== y.name && [x, y].every(({ name }) => objectives.includes(name));
    const [ink, faint] = [acesim.colour("text"), acesim.colour("muted")];
    const label = { show: best.length <= LABELLED_POINTS,  fontSize: 11, color: ink, formatter: ({ data }) => data.point.label };
    const line = { type: "line", symbol: "circle", symbolSize: 10, showAllSymbol: true, lineStyle: { width: joined ? 1.2 : 0 } };
    const groups = [
      { name: "Pareto front", points: best, style: { ...line, color: ink, label, labelLayout: { hideOverlap: true } } },
      { name: best.length ? "beaten" : "points", points: points.filter((point) => point.feasible && !point.front), style: { color: acesim.colours("series")[0] } },
      { name: OUTSIDE, points: points.filter((point) => !point.feasible), style: hollow(faint) },
    ];
    const options = scatter(x, y, groups.filter((group) => group.points.length > 0));
    const key = label.show && best.length > 0 && `Labels: ${settings.map(({ name }) => name).join(", ")}.`;
    return { ...options, remark: sentences(options.remark, key), legend: { ...options.legend, show: true } };
  }

  return { draw, scatter, front, hollow, OUTSIDE };
})();
