"use strict";

/** What doubling each resource buys. `ask` starts that; without it, only an answer is shown. */
function limitsView(ask) {
  const { element } = acesim;
  const start = format.button("Double each resource", () => ask(), { id: "find-limits", hidden: !ask });
  const figure = format.card("limits", "What would help most", start);
  const body = element("div");
  figure.append(body);

  function answer(run, { step_s: seconds, doubled, resources }) {
    const most = Math.max(0.01, ...Object.values(doubled).map((ratio) => ratio - 1));
    const rows = Object.entries(resources).map(([key, { description, set, refused }]) => [
      description,
      refused ? "refused" : `×${doubled[key].toFixed(3)}`,
      format.bar([{ key: "muted", value: (doubled[key] ?? 1) - 1 }], most),
      refused ?? Object.entries(set).map(([name, value]) => `${name}: ${value}`).join(" · "),
    ]);
    const moved = Math.abs(seconds - run.step_s) > 1e-6 * seconds;
    return [
      acesim.caveats(moved ? [`Run again, the step takes ${format.seconds(seconds)}: its files or acesim have changed. These speed-ups are over that.`] : []),
      format.table(["Doubled, or its time halved", "Speed-up", "", "As set by"], rows, "lrll"),
    ];
  }

  function show(run, limits) {
    figure.hidden = !run?.result || !(ask || limits);
    if (figure.hidden) return;
    start.disabled = Boolean(limits) && limits.state !== "failed";
    if (limits?.state === "done") body.replaceChildren(...answer(run, limits));
    else if (limits?.state === "failed") body.replaceChildren(element("p", { className: "bad" }, limits.message));
    else body.replaceChildren(limits ? element("progress", { max: 1, value: limits.progress, ariaLabel: "Doubling" }) : "");
  }

  return { figure, show };
}
