// Lets the reader plot any figure of a sweep against its settings, and shows the Pareto front.
(() => {
  "use strict";

  const { element } = acesim;
  const { settings, metrics, axes, rows, objectives, isGrid } = acesim.data.explorer;
  const columns = [...settings, ...metrics];
  const names = (list) => list.map(({ name }) => name);
  const column = (name) => columns.find((each) => each.name === name);
  const number = (row, name) => row.numbers[names(columns).indexOf(name)];
  const text = (row, name) => row.texts[names(settings).indexOf(name)];
  const distinct = (name) => [...new Set(rows.map((row) => text(row, name)))];
  const hasNumbers = (name) => rows.some((row) => number(row, name) !== "");

  function section(heading) {
    const holder = element("section", {}, element("h2", {}, heading));
    acesim.main.lastElementChild.before(holder);
    holder.dataset.subject = acesim.data.sections[0].subject;
    return holder;
  }

  /** A section whose charts are drawn again, by `draw(grid, choose)`, whenever a choice changes. */
  function interactive(heading, draw) {
    const controls = element("div", { className: "controls" });
    const grid = element("div", { className: "grid" });
    section(heading).append(controls, grid);
    const chosen = new Map();
    let charts = [];
    function choose(label, options, first = options[0]) {
      const value = options.includes(chosen.get(label)) ? chosen.get(label) : first;
      const select = element("select", { name: label }, ...options.map((option) => element("option", { value: option }, option)));
      select.value = value;
      select.onchange = () => {
        chosen.set(label, select.value);
        refresh();
        [...controls.querySelectorAll("select")].find(({ name }) => name === label).focus();
      };
      controls.append(element("label", {}, `${label} `, select));
      return value;
    }
    function refresh() {
      charts.forEach((chart) => chart.remove());
      controls.replaceChildren();
      charts = draw(grid, choose);
    }
    refresh();
  }

  function dots(some, x, y) {
    const amount = Object.fromEntries([x, y].map((name) => [name, acesim.amounts(rows.map((row) => number(row, name)), column(name).unit)]));
    const details = (row) => [
      `point ${row.point}`,
      ...names(settings).map((name) => `${name}: ${text(row, name)}`),
      ...[x, y].filter((name) => names(metrics).includes(name)).map((name) => `${name}: ${amount[name](number(row, name))}`),
    ];
    return some
      .map((row) => ({ ...row, x: number(row, x), y: number(row, y), label: row.texts.filter(Boolean).join(", "), details: () => details(row) }))
      .filter((dot) => dot.x !== "" && dot.y !== "")
      .sort((a, b) => a.x - b.x);
  }

  const numericNames = names(columns).filter(hasNumbers);
  const results = numericNames.filter((name) => !axes.includes(name));
  const headline = results.find((name) => name === acesim.data.explorer.headline) ?? results[0];

  function drawFront(grid, choose) {
    const y = choose("up", numericNames, objectives[0]);
    const x = choose("across", numericNames, objectives[1] ?? numericNames[0]);
    return [acesim.chart(grid, "Pareto front", () => figures.front(column(x), column(y), dots(rows, x, y), objectives, settings))];
  }

  function drawSample(grid, choose) {
    const y = choose("show", results, headline);
    const x = choose("across", numericNames.filter((name) => name !== y));
    const variants = axes.includes("variant") ? distinct("variant") : [undefined];
    const inside = (name) => dots(rows.filter((row) => row.feasible && text(row, "variant") === name), x, y);
    const groups = () => [
      ...variants.map((name) => ({ name: name ?? y, points: inside(name) })),
      { name: figures.OUTSIDE, points: dots(rows.filter((row) => !row.feasible), x, y), style: figures.hollow(acesim.colour("muted")) },
    ];
    return [acesim.chart(grid, y, () => figures.scatter(column(x), column(y), groups().filter(({ points }) => points.length > 0)))];
  }

  function drawGrid(grid, choose) {
    const shown = choose("show", results, headline);
    const x = choose("across", axes);
    const others = axes.filter((name) => name !== x);
    const by = others.length > 0 ? choose("series", others, others.at(-1)) : undefined;
    const fixed = others.filter((name) => name !== by).map((name) => [name, choose(`at ${name}`, distinct(name), distinct(name).at(-1))]);
    const slice = rows.filter((row) => fixed.every(([name, value]) => text(row, name) === value));
    const cells = new Map(slice.map((row) => [JSON.stringify([text(row, x), text(row, by)]), row]));

    const positions = new Map(rows.map((row) => [text(row, x), number(row, x)]));
    const ordered = ![...positions.values()].includes("");
    const texts = ordered ? distinct(x).sort((a, b) => positions.get(a) - positions.get(b)) : distinct(x);
    const figure = {
      title: shown + fixed.map(([name, value]) => `, ${name} = ${value}`).join(""),
      x: { ...column(x), texts, numbers: ordered ? texts.map((each) => positions.get(each)) : [] },
      value: column(shown),
      seriesName: by,
      series: (by ? distinct(by) : [undefined]).map((name) => {
        const along = texts.map((place) => cells.get(JSON.stringify([place, name])));
        return {
          name: name ?? shown,
          values: along.map((row) => row && number(row, shown)),
          outside: along.flatMap((row, place) => (row?.feasible === false && number(row, shown) !== "" ? [place] : [])),
        };
      }),
    };
    const kinds = [ordered ? "line" : "bars", ...(by ? ["heat"] : [])];
    return kinds.map((kind) => figures.draw(grid, { ...figure, kind }));
  }

  if (results.length === 0) return;
  if (rows.some((row) => row.front)) interactive("Pareto front", drawFront);
  if (axes.length > 0) interactive("Explore", isGrid ? drawGrid : drawSample);
})();
