"use strict";

/** The chip, each part filled as far as it is busy for computation and for communication. */
function chipView(parent) {
  const { element, colour } = acesim;
  const ENDPOINTS = { ace: "ACE", sm: "SM endpoint", dma: "DMA endpoint", "reducing-dma": "DMA that adds", "near-memory": "Adder beside memory", ideal: "Ideal endpoint" };
  const ACE_PARTS = ["endpoint.sram", "endpoint.fsms", "endpoint.alus"];
  const NARROW_PX = 560;
  const HEADING = 26;
  const PAD = 9;

  const period = element("select", { ariaLabel: "Period", onchange: () => draw() }, new Option("Now", "recent"), new Option("So far", "measured"));
  const holder = element("div");
  const save = () => acesim.saveSvg(svg.cloneNode(true), "Load on the chip", [...acesim.contextOf(holder), period.hidden || period.value !== "recent" ? scope.textContent : "One moment of the run"]);
  const scope = element("span", { className: "scope" });
  const figure = format.card("chip", "Load on the chip", scope, period, format.button("Save as SVG", save));
  figure.append(holder);
  parent.append(figure);

  let run, rank, svg, inks;
  let cellsDrawn = [];

  function shape(tag, attributes, text, into = svg) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    if (text !== undefined) made.textContent = text;
    into?.append(made);
    return made;
  }

  const label = (x, y, text, more = {}) => shape("text", { x, y, fill: inks.muted, "font-size": 11, ...more }, text);
  const wire = (x1, y1, x2, y2) => shape("line", { x1, y1, x2, y2, stroke: inks.line, "stroke-width": 5 });

  /** Each instance's shares. How full a store is counts as communication's. */
  function instances(component) {
    const periods = rank.loads[component] ?? {};
    const shares = periods[period.hidden ? "measured" : period.value] ?? periods.whole ?? {};
    const preferred = component.startsWith("endpoint.") ? shares.fill : shares.communication;
    return (preferred ?? shares.communication ?? []).map((communication, at) => ({
      compute: shares.compute?.[at] ?? 0,
      communication,
    }));
  }

  const meanOf = (loads) => ({
    compute: format.mean(loads.map((load) => load.compute)),
    communication: format.mean(loads.map((load) => load.communication)),
  });

  function cell({ x, y, width, height }, load, name) {
    const flat = width > 2.5 * height;
    shape("rect", { x, y, width, height, fill: inks.track, "data-cell": cellsDrawn.push({ name, load }) - 1 });
    let filled = 0;
    for (const owner of ["compute", "communication"]) {
      const share = Math.min(1 - filled, load[owner]);
      const place = flat
        ? { x: x + filled * width, y, width: share * width, height }
        : { x, y: y + (1 - filled - share) * height, width, height: share * height };
      if (share > 0) shape("rect", { ...place, fill: inks[owner], "pointer-events": "none" });
      filled += share;
    }
  }

  /** Lays cells out as near to square as the box allows, in full rows if it can. */
  function cells(box, loads, name) {
    const ideal = Math.max(1, Math.round(Math.sqrt((loads.length * box.height) / box.width)));
    const rows = [ideal, ideal - 1, ideal + 1].find((each) => each > 0 && loads.length % each === 0) ?? ideal;
    const columns = Math.ceil(loads.length / rows);
    const gap = Math.min(3, box.width / columns / 6);
    const [width, height] = [(box.width + gap) / columns, (box.height + gap) / rows];
    loads.forEach((load, at) => {
      const place = { x: box.x + (at % columns) * width, y: box.y + Math.floor(at / columns) * height };
      cell({ ...place, width: width - gap, height: height - gap }, load, name(at));
    });
  }

  /** Draws a frame with a title, and returns the room inside. */
  function panel([x, y, width, height], title, detail = "") {
    shape("rect", { x, y, width, height, rx: 6, fill: inks.card, stroke: inks.line });
    const heading = label(x + PAD, y + 17, title, { fill: inks.text, "font-size": 12, "font-weight": 600 });
    shape("tspan", { dx: 6, fill: inks.muted, "font-size": 11, "font-weight": 400 }, detail, heading);
    return { x: x + PAD, y: y + HEADING, width: width - 2 * PAD, height: height - HEADING - PAD };
  }

  /** A fidelity that has one figure for `copies` alike parts shows it in each. */
  function block(frame, component, detail, copies = 1, layOut = cells) {
    const loads = instances(component);
    const name = format.component(component);
    const pooled = loads.length === 1;
    const box = panel(frame, name, detail(loads.length));
    const reported = run.measured_steps && run.result.last_rank === rank.rank && run.result.utilisation[component];
    const mean = reported || meanOf(loads);
    const total = label(box.x + box.width, frame[1] + 17, undefined, { "data-load": component, "text-anchor": "end", "font-size": 12, "font-weight": 600 });
    shape("tspan", { fill: inks.compute }, format.percent(mean.compute), total);
    shape("tspan", { dx: 8, fill: inks.communication }, format.percent(mean.communication), total);
    layOut(box, pooled ? Array(copies).fill(loads[0]) : loads, (at) => (pooled ? `${name}, mean of all` : `${name}, number ${at}`));
  }

  /** The units of each die in a frame of their own. */
  function byDie(box, loads, name) {
    const { unit_dies: dieOf } = rank.chip;
    const dies = [...new Set(dieOf)].sort((one, other) => one - other);
    const gap = Math.min(10, box.width / dies.length / 5);
    const width = (box.width + gap) / dies.length - gap;
    dies.forEach((die, at) => {
      const x = box.x + at * (width + gap);
      const units = dieOf.flatMap((each, unit) => (each === die ? [unit] : []));
      label(x, box.y + 9, width > 38 ? `Die ${die}` : String(die), { "data-die": die });
      cells({ x, y: box.y + 14, width, height: box.height - 14 }, units.map((unit) => loads[unit]), (i) => `${name(units[i])}, on die ${die}`);
    });
  }

  /** Rows of [label, loads, name], each with the mean and a bar for every instance. */
  function meters(box, rows) {
    const pitch = Math.min(box.height / Math.max(1, rows.length), 32 + 18 * Math.max(...rows.map((row) => row[1].length)));
    rows.forEach(([text, loads, name], at) => {
      const y = box.y + at * pitch;
      const mean = meanOf(loads);
      label(box.x, y + 11, text);
      label(box.x + box.width, y + 11, format.percent(mean.compute + mean.communication), { "text-anchor": "end", fill: inks.text });
      const room = Math.max(3, Math.min(pitch - 20, 18 * loads.length));
      if (loads.length > 4) return cells({ ...box, y: y + 16, height: room }, loads, name);
      const height = room / loads.length;
      loads.forEach((load, i) => cell({ x: box.x, y: y + 16 + i * height, width: box.width, height: height * 0.8 }, load, name(i)));
    });
  }

  function endpoint(frame) {
    const kind = run.settings["machine.endpoint.kind"];
    const box = panel(frame, ENDPOINTS[kind] ?? "Endpoint", kind === "ace" ? "collectives engine" : "");
    const used = (name) => (kind === "ace" && ACE_PARTS.includes(name)) || Object.values(rank.loads[name].whole).flat().some((share) => share > 0);
    const parts = Object.keys(rank.loads).filter((name) => name.startsWith("endpoint.") && used(name));
    if (parts.length === 0) label(box.x, box.y + 11, kind === "ideal" ? "Costs nothing on the chip." : "Not used yet.");
    meters(box, parts.map((name) => [format.component(name), instances(name), () => format.component(name)]));
  }

  function fabric(frame) {
    const ports = instances("fabric");
    let next = 0;
    const rows = rank.chip.fabric.map(({ topology, size, ports: count }, dimension) => {
      const first = (next += count) - count;
      return [`${dimension}: ${topology} of ${size}`, ports.slice(first, next), (at) => `Dimension ${dimension}, port ${first + at}`];
    });
    meters(panel(frame, "Fabric ports"), rows);
  }

  function draw() {
    if (!rank) return;
    inks = Object.fromEntries(["card", "page", "line", "text", "muted", "track", "compute", "communication"].map((name) => [name, colour(name)]));
    cellsDrawn = [];
    const narrow = holder.clientWidth < NARROW_PX;
    const { units, slices, noc, dies } = rank.chip;
    const strips = [
      ["noc.dies", () => `${dies} dies${run.settings.fidelity !== "cycle" ? ", out and in" : ""}`],
      ["l2.memory-side", (count) => (count === 1 ? "mean load" : `${count} slices`)],
    ].filter(([component]) => rank.loads[component]);
    const more = 66 * strips.length;
    const [width, height] = narrow ? [446, 760 + more] : [800, 424 + more];
    const font = getComputedStyle(holder).fontFamily;
    svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Load on the chip", "font-family": font }, undefined, null);
    shape("rect", { width, height, fill: inks.card });
    shape("rect", { x: 1, y: 1, width: narrow ? 444 : 646, height: 342 + more, rx: 10, fill: inks.page, stroke: inks.line, "stroke-width": 1.5 });
    [92, 222, 352].forEach((x) => wire(x, 100, x, 380 + more));
    if (!narrow) wire(400, 222, 700, 222);

    const flow = run.settings.fidelity !== "cycle";
    block([13, 13, 420, 156], "units", (count) => `${units}${count === 1 ? ", mean load" : ""}`, units, dies > 1 ? byDie : cells);
    block([13, 179, 420, 86], "noc", (count) => `${noc}, ${flow ? "its busiest" : count} links`);
    block([13, 275, 420, 56], "l2", (count) => `${slices} slices${count === 1 ? ", mean load" : ""}`, slices);
    strips.forEach(([component, detail], at) => block([13, 341 + 66 * at, 420, 56], component, detail));
    block([13, 359 + more, 420, 62], "hbm", (count) => (count === 1 ? "all channels" : `${count} channels`));
    endpoint(narrow ? [13, 433 + more, 230, 296] : [447, 13, 188, 318 + more]);
    fabric(narrow ? [253, 433 + more, 180, 296] : [661, 13, 138, 318 + more]);
    ["compute", "communication"].forEach((owner, at) => {
      const [x, y] = narrow ? [16 + 130 * at, 741 + more] : [456 + 130 * at, 384 + more];
      shape("rect", { x, y, width: 11, height: 11, rx: 2, fill: inks[owner] });
      label(x + 17, y + 10, owner === "compute" ? "Computation" : "Communication", { "font-size": 12 });
    });
    holder.replaceChildren(svg);
  }

  holder.onpointermove = (event) => {
    const { name, load } = cellsDrawn[event.target.dataset.cell] ?? {};
    format.tooltip(event, name, load && [
      [format.key("compute", "Computation"), format.percent(load.compute)],
      [format.key("communication", "Communication"), format.percent(load.communication)],
    ]);
  };
  holder.onpointerleave = (event) => format.tooltip(event);
  addEventListener("resize", draw);
  format.onThemeChange(draw);

  return (shownRun, shownRank) => {
    [run, rank] = [shownRun, shownRank];
    period.hidden = ["done", "failed"].includes(run.state);
    const other = run.result && run.result.last_rank !== rank.rank ? `; the result is of rank ${run.result.last_rank}` : "";
    scope.textContent = `Rank ${rank.rank}, ${format.period(run)}${other}`;
    scope.hidden = !period.hidden && !run.warming_up;
    draw();
  };
}
