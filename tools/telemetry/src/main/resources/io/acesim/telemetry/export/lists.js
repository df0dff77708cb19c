"use strict";

/** The kernels that suffered most (or else the longest collectives), the fullest queues, and latency percentiles. */
function listsView(beside, below, locate) {
  const { element } = acesim;
  const LISTED = 8;

  function list(parent, id, title) {
    const scope = element("span", { className: "scope" });
    const figure = format.card(id, title, scope);
    const body = element("div");
    figure.append(body);
    parent.append(figure);
    return (period, headings, rows, alignment, empty) => {
      figure.hidden = rows.length === 0 && !empty;
      scope.textContent = period;
      format.refill(body, rows.length ? format.table(headings, rows, alignment) : element("p", { className: "muted" }, empty ?? ""));
    };
  }

  const suffered = list(beside, "suffered", "Kernels that suffered most");
  const longest = list(beside, "longest", "No kernel was slowed. Longest collectives");
  const queues = list(below, "queues", "Fullest queues");
  const latencies = list(below, "latencies", "Latency");

  /** The longest launch of each, by name. */
  function longestCollectives(spans, rank, fromPs) {
    const byName = new Map();
    for (const track of spans.tracks.filter((each) => each.rank === rank && !each.computes)) {
      for (const span of track.spans) {
        if (span.count === 1 && span.end_ps > fromPs && span.busy_ps > (byName.get(span.name)?.busy_ps ?? 0)) byName.set(span.name, span);
      }
    }
    return [...byName.values()].sort((a, b) => b.busy_ps - a.busy_ps).slice(0, LISTED);
  }

  const named = (span, onclick) =>
    format.button(element("span", { className: "wrapped" }, span.name), onclick, { className: "plain link", name: span.name, title: `Show ${span.name} on the timeline` });

  return (run, rank, spans) => {
    const period = format.period(run);
    const kernels = run.warming_up ? [] : rank.suffered.map((row) => Spans.fromRow(run.span_columns, row));
    const steps = run.measured_steps ?? 1;
    const lostPs = (span) => format.sum(Spans.causes(span).map((cause) => cause.value));
    const worstLaunch = (all) =>
      (spans.tracks[all.track]?.spans ?? [])
        .filter((span) => span.name === all.name && span.start_ps >= all.start_ps && span.end_ps <= all.end_ps)
        .reduce((worst, span) => (worst === all || lostPs(span) > lostPs(worst) ? span : worst), all);
    const collectives = kernels.length || run.warming_up ? [] : longestCollectives(spans, rank.rank, format.warmUpPs(run));
    longest(
      period,
      ["Collective", "Size", "Took", "Alone"],
      collectives.map((span) => [named(span, () => locate(span)), acesim.quantity(span.bytes, "B"), format.picoseconds(span.busy_ps), format.picoseconds(span.solo_ps)]),
      "lrrr",
    );
    suffered(
      period,
      ["Kernel", "Launches", "Stretch", "Lost in all", "Cause"],
      kernels.map((span) => {
        const { key } = Spans.causes(span)[0];
        const total = format.picoseconds(lostPs(span) / steps);
        return [named(span, () => locate(worstLaunch(span))), format.count(span.count / steps), format.stretch(span), total, format.key(key, format.RESOURCES[key])];
      }),
      "lrrrl",
      run.warming_up ? "Losses are counted once the warm-up is over." : collectives.length ? "" : "No kernel has lost time to communication.",
    );
    queues(
      period,
      ["Queue", "Capacity", "Mean", "", "Peak", "Latest"],
      rank.queues.map((queue) => [
        `${queue.component === "fabric" ? "Fabric input buffer" : format.component(queue.component)}${rank.loads[queue.component].whole.fill.length > 1 ? ` #${queue.instance}` : ""}`,
        queue.component === "endpoint.sram" ? `${acesim.number(queue.capacity / 2 ** 20)} MiB` : format.count(queue.capacity),
        format.percent(queue.mean),
        format.bar([{ key: "muted", value: Math.min(1, queue.mean) }], 1),
        format.percent(queue.peak),
        format.percent(queue.now),
      ]),
      "lrrlrr",
    );
    latencies(
      run.step_ps?.[0] > 0 ? "the whole run, warm-up included" : "",
      ["Of", "Count", "p50", "p99", "Longest"],
      rank.latencies.map((log) => {
        const reported = run.result?.last_rank === rank.rank ? run.result.latency_s[log.component]?.[log.owner] : undefined;
        return [
          format.key(log.owner, `${format.component(log.component)}${["collective", "chunks"].includes(log.component) ? "" : `, ${log.owner === "compute" ? "computation" : log.owner}`}`),
          format.count(reported?.count ?? log.count),
          ...[reported?.p50 ?? log.p50_s, reported?.p99 ?? log.p99_s, Math.max(reported?.p99 ?? 0, log.max_s)].map((value) => format.seconds(value)),
        ];
      }),
      "lrrrr",
    );
  };
}
