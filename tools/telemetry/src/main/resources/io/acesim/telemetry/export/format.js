// Names, colours and small pieces that every view shares.
const format = (() => {
  "use strict";
  const { element, quantity } = acesim;

  const RESOURCES = { sm: "compute units", l2: "cache", noc: "on-chip network", hbm: "HBM" };

  const COMPONENTS = {
    units: "Compute units", l2: "Cache", noc: "On-chip network", hbm: "HBM", fabric: "Fabric links",
    collective: "Collective", "chunks": "Chunk", "endpoint.sram": "SRAM", "endpoint.fsms": "FSMs",
    "l2.memory-side": "Memory-side cache", "noc.dies": "Die links", "noc.requests": "On-chip request", "endpoint.alus": "ALUs", "endpoint.sram-ports": "SRAM ports",
  };

  const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

  /** Any probe gets a readable name, whether or not it is known here. */
  function component(name) {
    if (COMPONENTS[name]) return COMPONENTS[name];
    const [first, ...rest] = name.replace(/^endpoint\./, "").split(/[.-]/);
    return [COMPONENTS[first] ?? capital(first), ...rest].join(" ");
  }

  const hasEnded = (state) => state === "done" || state === "failed";
  const seconds = (value) => quantity(value, "s");
  const picoseconds = (value) => seconds(value / 1e12);
  const count = (value) => Math.round(value).toLocaleString("en-US");
  const stretch = (span) => `×${(span.solo_ps ? span.busy_ps / span.solo_ps : 1).toFixed(2)}`;
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const mean = (values = []) => (values.length ? sum(values) / values.length : 0);

  /** To a tenth, as the terminal has it. */
  const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${Number((100 * share).toFixed(1))}%`);

  /** When the warm-up ends; zero if there is none. */
  const warmUpPs = (run) => (run.warming_up ? Infinity : (run.measured_from_ps ?? run.step_ps?.[0] ?? 0));

  /** Over what stretch a run's loads and losses are taken. */
  function period(run) {
    if (run.warming_up) return "the warm-up, which is not measured";
    if (!hasEnded(run.state)) return run.measured_from_ps > 0 ? "since the warm-up" : "so far";
    if (!run.result) return "until it failed";
    if (!(run.step_ps?.[0] > 0)) return "the whole run";
    // The first release recorded only sums over all iterations.
    if (!run.measured_steps) return "the whole run, warm-up included, so unlike the result";
    return run.measured_steps > 1 ? `the mean of ${run.measured_steps} measured steps` : "the measured step";
  }

  /** What undermines a run's figures, as opposed to its timeline alone. */
  const ofTimeline = (note) => note.startsWith("The timeline");
  const caveats = (run) => [...(run.notes ?? []).filter((note) => !ofTimeline(note)), ...(run.result?.notes ?? [])];

  /** Replaces what `parent` holds. The keyboard stays on the control of the same name. */
  function refill(parent, ...children) {
    const name = parent.contains(document.activeElement) && document.activeElement.name;
    parent.replaceChildren(...children);
    if (name) parent.querySelector(`[name="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
  }

  /** The parts of a breakdown in order; a part's key is also its colour's name. */
  const parts = (breakdown) => [
    { key: "compute", label: "Compute", value: breakdown.compute },
    ...Object.entries(RESOURCES).map(([key, name]) => ({ key, label: `Contention: ${name}`, value: breakdown.contention[key] })),
    { key: "communication", label: "Exposed communication", value: breakdown.exposed_communication },
    { key: "idle", label: "Idle", value: breakdown.idle },
  ];

  function painted(className, colour, properties = {}) {
    const made = element("span", { className, ...properties });
    made.style.background = `var(--${colour})`;
    return made;
  }

  const swatch = (colour) => painted("swatch", colour);
  const key = (colour, ...content) => element("span", { className: "key" }, swatch(colour), ...content);

  /** Pieces of {key, value} side by side, as shares of `whole`. */
  function bar(pieces, whole) {
    const piece = ({ key: colour, value, label }) => {
      const made = painted("", colour, { title: label ? `${label}: ${seconds(value)}` : "" });
      made.style.width = `${(100 * value) / whole}%`;
      return made;
    };
    return element("div", { className: "bar" }, ...pieces.filter((each) => each.value > 0).map(piece));
  }

  const button = (label, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, label);

  function card(id, title, ...tools) {
    const caption = element("figcaption", {}, element("span", {}, title), element("span", { className: "tools" }, ...tools));
    return element("figure", { className: "card", id }, caption);
  }

  /** A bare table; `alignment` has an "l" or an "r" for each column. */
  const table = (headings, rows, alignment) => acesim.table(headings, rows, alignment).firstChild;

  const tip = element("div", { id: "tip", role: "tooltip", hidden: true });
  document.body.append(tip);

  /** Shows a heading and [label, value] lines by the pointer; without a heading, hides them. */
  function tooltip(event, heading, lines = []) {
    tip.hidden = heading === undefined;
    if (tip.hidden) return;
    const line = ([label, value]) => element("div", {}, element("span", {}, label), element("b", {}, value));
    tip.replaceChildren(element("strong", {}, heading), ...lines.map(line));
    const below = event.clientY + 16 + tip.offsetHeight < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${below ? event.clientY + 16 : event.clientY - tip.offsetHeight - 10}px`;
  }

  const onThemeChange = (redraw) => acesim.darkScheme.addEventListener("change", redraw);

  return {
    RESOURCES, component, hasEnded, seconds, picoseconds, count, stretch, sum, mean, percent, parts,
    warmUpPs, period, ofTimeline, caveats, refill, key, bar, button, card, table, tooltip, onThemeChange,
  };
})();
