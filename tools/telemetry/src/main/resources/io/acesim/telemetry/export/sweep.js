"use strict";

/** A sweep: a plot with its Pareto front, and a table. With `openPoint`, a point opens its run. */
function sweepView(parent, openPoint) {
  const { element } = acesim;
  const LISTED = 200;
  const axis = (name) => element("select", { id: `sweep-${name}`, ariaLabel: `${name} axis`, onchange: () => draw() });
  const [xAxis, yAxis] = [axis("x"), axis("y")];
  const name = element("h2");
  const count = element("span", { id: "sweep-count", className: "muted" });
  const subject = element("p", { className: "subject" });
  const notes = element("div");
  const progress = element("progress", { ariaLabel: "Points finished" });
  const tools = element("span", { className: "tools" }, yAxis, "against", xAxis);
  const pair = element("div", { className: "pair" });
  const list = format.card("points", "Points");
  const body = element("div", { className: "scrolls" });
  list.append(body);
  const head = element("div", { className: "card" }, element("div", { className: "title" }, name, count, tools), subject, notes, progress);
  const whole = element("section", { id: "sweep", hidden: true }, head, pair);
  parent.append(whole);
  let sweep, chart, amounts;
  let order = null;

  async function open(point) {
    await openPoint(sweep.id, point);
    scrollTo({ top: whole.offsetTop + whole.offsetHeight - 160, behavior: "smooth" });
  }

  const text = (row, at) => row.settings[at] ?? (typeof row.cells[at] === "number" ? amounts[at](row.cells[at]) : row.cells[at]);

  function plot() {
    const [x, y] = [xAxis.selectedIndex, yAxis.selectedIndex];
    const details = (row) => [
      `Point ${row.point}${openPoint ? ": click to open" : ""}`,
      ...sweep.columns.flatMap((column, at) => (at < row.settings.length || at === x || at === y ? [`${column.name}: ${text(row, at)}`] : [])),
    ];
    const points = sweep.rows
      .filter((row) => !row.failure && row.cells[x] !== "" && row.cells[y] !== "")
      .map((row) => ({ ...row, x: row.cells[x], y: row.cells[y], label: row.settings.filter(Boolean).join(", "), details: () => details(row) }));
    return figures.front(sweep.columns[x], sweep.columns[y], points, sweep.objectives, sweep.columns.slice(0, sweep.settings));
  }

  function standing(row) {
    if (row.failure) return element("span", { className: "bad clipped", title: row.failure }, row.failure);
    if (!row.feasible) return element("span", { className: "outside" }, figures.OUTSIDE);
    return row.front ? format.key("text", "front") : "";
  }

  function table() {
    const columns = [...new Set([...Array(sweep.settings).keys(), yAxis.selectedIndex, xAxis.selectedIndex, sweep.columns.findIndex((each) => each.name === "time_s")])];
    const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b)));
    const rows = [...sweep.rows].sort((a, b) => (order ? order.sign * compare(a.cells[order.at], b.cells[order.at]) : b.front - a.front) || a.point - b.point);
    const sortBy = (at) => () => {
      order = { at, sign: order?.at === at ? -order.sign : 1 };
      table();
    };
    const heading = (at) => sweep.columns[at].name.replace(/^machine\./, "").replace(/[._]/g, "$&\u200b");
    const headings = columns.map((at) => format.button(heading(at), sortBy(at), { className: "plain", name: `column-${at}`, title: sweep.columns[at].name }));
    const cells = (row) => [
      openPoint ? format.button(`Open ${row.point}`, (event) => event.detail < 2 && open(row.point), { name: `point-${row.point}` }) : String(row.point),
      ...columns.map((at) => text(row, at)),
      standing(row),
    ];
    const rest = rows.length > LISTED ? [element("p", { className: "muted" }, `The first ${LISTED} in this order; results.csv has every point.`)] : [];
    format.refill(body, format.table(["", ...headings, ""], rows.slice(0, LISTED).map(cells), `l${"r".repeat(columns.length)}l`), ...rest);
  }

  function draw() {
    name.textContent = sweep.name;
    subject.textContent = whole.dataset.subject = sweep.subject;
    notes.replaceChildren(acesim.caveats(sweep.notes));
    const sampled = sweep.rows.length < sweep.finished ? `, ${format.count(sweep.rows.length)} shown` : "";
    count.textContent = `${format.count(sweep.finished)} of ${format.count(sweep.points)} points${sweep.failed ? `, ${sweep.failed} failed` : ""}${sampled}`;
    Object.assign(progress, { max: sweep.points, value: sweep.finished, hidden: sweep.finished >= sweep.points });
    amounts = sweep.columns.map(({ unit }, at) => acesim.amounts(sweep.rows.map((row) => row.cells[at]), unit));
    if (chart) chart.redraw();
    else {
      chart = acesim.chart(pair, "Design space", plot, 360);
      pair.append(list);
      if (openPoint) chart.onClick(({ data }) => open(data.point.point));
    }
    table();
  }

  function offerAxes() {
    const names = sweep.columns.map((column) => column.name);
    const [first = "time_s", second = names.find((each) => each !== first)] = sweep.objectives;
    for (const [select, chosen] of [[yAxis, first], [xAxis, second]]) {
      select.replaceChildren(...names.map((each) => new Option(each, each, false, each === chosen)));
    }
    order = null;
  }

  return (shown) => {
    const another = shown?.id !== sweep?.id || !sweep;
    sweep = shown;
    whole.hidden = !sweep;
    if (!sweep) return;
    if (another) offerAxes();
    draw();
  };
}
