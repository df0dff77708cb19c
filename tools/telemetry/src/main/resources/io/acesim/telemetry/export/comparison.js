"use strict";

/** Runs side by side, each with its speed-up and settings against the baseline of its own comparison. */
function comparisonView(parent, { select, remove }) {
  const { element } = acesim;
  const MOST_CHANGES = 8;
  const figure = format.card("comparison", "Runs side by side");
  const rows = element("div", { className: "runs" });
  const legend = element("div", { className: "legend" });
  figure.append(rows, legend);
  parent.append(figure);

  // Rows are kept between updates, so that a click is not lost to one.
  const rowsById = new Map();
  const groupsById = new Map();

  function newGroup() {
    const caption = element("p", { className: "scope" });
    const holder = element("div", { className: "comparison" }, caption);
    rows.append(holder);
    return { holder, caption };
  }

  function newRow(id) {
    const cells = Object.fromEntries(["name", "changes", "time", "gain", "split", "caveats"].map((name) => [name, element("span", { className: name })]));
    const open = element("button", { type: "button", className: "open", onclick: () => select(id) }, cells.name, cells.changes, cells.split, cells.time, cells.gain, cells.caveats);
    const close = format.button("×", () => remove(id), { className: "close", ariaLabel: "Stop and remove" });
    const row = element("div", { className: "run" }, open, ...(remove ? [close] : []));
    
    return { row, open, close, ...cells };
  }

  const speedUp = (ratio) => `×${ratio < 0.01 ? ratio.toExponential(0) : ratio.toFixed(ratio < 10 ? 3 : 0)}`;

  function changes(run, first) {
    if (!run.settings || !first.settings) return "";
    // A saved run lacks the keys that later versions added, and their defaults are no change.
    const counts = (key) => key in first.settings || !/^(machine|collectives)\./.test(key) || run.settings.given?.includes(key) || run.name.includes(key);
    const differing = Object.entries(run.settings).filter(([key, value]) => !["description", "given"].includes(key) && first.settings[key] !== value && counts(key));
    const more = differing.length > MOST_CHANGES ? [`and ${differing.length - MOST_CHANGES} more`] : [];
    return [...differing.slice(0, MOST_CHANGES).map(([key, value]) => `${key}: ${value}`), ...more].join(" · ");
  }

  return (runs, selectedId) => {
    figure.hidden = runs.length < 2;
    for (const [id, { row }] of rowsById) {
      if (runs.some((run) => run.id === id)) continue;
      const focused = row.contains(document.activeElement);
      row.remove();
      rowsById.delete(id);
      if (focused) (figure.hidden ? document : rows).querySelector("select, button").focus();
    }
    const done = runs.filter((run) => run.state === "done");
    const longest = Math.max(...done.map((run) => run.step_s));
    for (const run of runs) {
      const { id: group, name, baseline } = run.comparison ?? {};
      const peers = runs.filter((each) => each.comparison?.id === group);
      const first = peers.find((each) => each.name === baseline?.name) ?? peers[0];
      const over = baseline ?? peers.find((each) => each.state !== "failed");
      if (!groupsById.has(group)) groupsById.set(group, newGroup());
      const { holder, caption } = groupsById.get(group);
      caption.textContent = `${name ? `${name}: step` : "Step"} time${over ? `, and speed-up over ${over.name}` : ""}`;
      if (!rowsById.has(run.id)) holder.append(rowsById.set(run.id, newRow(run.id)).get(run.id).row);
      const cells = rowsById.get(run.id);
      const finished = run.state === "done";
      cells.open.ariaPressed = run.id === selectedId;
      cells.close.style.visibility = run.removable ? "" : "hidden";
      cells.name.textContent = cells.name.title = run.name;
      cells.changes.textContent = cells.changes.title = changes(run, first);
      // What all the runs share stands once, in the headline.
      cells.caveats.textContent = format.caveats(run).filter((note) => !runs.every((each) => format.caveats(each).includes(note))).join(" ");
      cells.time.textContent = finished ? acesim.amounts(peers.map((each) => each.step_s), "s")(run.step_s) : run.state;
      cells.gain.textContent = !format.hasEnded(run.state) ? format.percent(run.progress) : run.step_s && over.step_s ? speedUp(over.step_s / run.step_s) : "";
      cells.split.replaceChildren(finished ? format.bar(format.parts(run.breakdown_s), longest) : format.bar([{ key: "line", value: run.progress }], 1));
    }
    groupsById.forEach(({ holder }) => (holder.hidden = holder.children.length < 2));
    const used = done.flatMap((run) => format.parts(run.breakdown_s).map((part, at) => ({ ...part, at }))).filter((part) => part.value > 0);
    const labels = new Map(used.sort((a, b) => a.at - b.at).map((part) => [part.key, part.label]));
    legend.replaceChildren(...[...labels].map(([key, label]) => format.key(key, label)));
  };
}
