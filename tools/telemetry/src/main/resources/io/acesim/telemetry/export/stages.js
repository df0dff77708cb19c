"use strict";

/** Where the time goes on each simulated rank, where ranks differ. */
function stagesView(parent) {
  const { element } = acesim;
  const scope = element("span", { className: "scope" });
  const figure = format.card("stages", "Time on each stage and rank", scope);
  const body = element("div", { className: "scrolls" });
  figure.append(body);
  parent.append(figure);

  return ({ result }) => {
    const classes = result?.rank_classes ?? [];
    figure.hidden = classes.length < 2 || !result.time_s;
    if (figure.hidden) return;
    const critical = result.critical_path?.rank;
    scope.textContent = critical === undefined ? "" : `The verdict is about rank ${critical}`;
    const rows = classes.map(({ rank, ranks, stage, breakdown_s: time, waiting_s: waiting }) => [
      element(rank === critical ? "b" : "span", {}, `Rank ${rank}`),
      format.count(ranks),
      String(stage ?? "-"),
      format.bar(format.parts(time), result.time_s),
      ...[time.compute, format.sum(Object.values(time.contention)), time.exposed_communication, time.idle, waiting].map((seconds) => format.percent(seconds / result.time_s)),
    ]);
    body.replaceChildren(format.table(["", "Stands for", "Stage", "", "Compute", "Contention", "Exposed", "Idle", "Waits for others"], rows, "lrrlrrrrr"));
  };
}
