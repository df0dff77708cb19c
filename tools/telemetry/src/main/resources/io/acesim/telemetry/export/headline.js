"use strict";

/** A run at a glance: the bottleneck, its pace, and where the time went. */
function headlineView(parent, tools) {
  const { element, quantity } = acesim;
  const name = element("h2", { id: "name" });
  const state = element("span", { id: "state" });
  const subject = element("p", { className: "subject" });
  const notes = element("div", { id: "notes" });
  const sentence = element("p", { id: "sentence" });
  const progress = element("progress", { max: 1, ariaLabel: "Progress" });
  const figures = element("dl", { className: "figures" });
  const breakdown = element("div", { id: "breakdown" });
  const title = element("div", { className: "title" }, name, state, element("span", { className: "tools" }, ...tools));
  parent.append(element("section", { className: "card", id: "headline" }, title, subject, sentence, progress, figures, notes, breakdown));

  function facts(run) {
    const speed = ["Simulation speed", run.speed ? `${quantity(run.speed, "s")}/s` : "–"];
    if (!run.result) {
      return [
        ["Simulated so far", format.seconds(run.time_s)],
        ["Progress", format.percent(run.progress)],
        speed,
        ["Events per second", format.count(run.events_per_s)],
        ["Operations", format.count(run.operations)],
      ];
    }
    const bytes = run.result.bytes_per_rank;
    const time = run.breakdown_s;
    const lost = format.sum(Object.values(time.contention)) + time.exposed_communication;
    return [
      ["Step time", format.seconds(run.step_s)],
      ["Cost of communication", format.percent(run.step_s ? lost / run.step_s : 0)],
      ["Its HBM traffic per rank", quantity(bytes.hbm_communication_read + bytes.hbm_communication_write, "B")],
      ["Ranks", format.count(run.result.ranks)],
      run.speed ? speed : ["Fidelity", run.settings.fidelity],
      ...powerFacts(run.result.power ?? {}),
      ...(run.result.model ? modelFacts(run.result.model) : []),
    ];
  }

  /** A result that an earlier release saved has no power, and a chip may have no limit. */
  function powerFacts({ mean_w, limit_w, clock_hz }) {
    if (!limit_w) return [];
    return [
      [`Power, of ${quantity(limit_w, "W")}`, quantity(mean_w, "W", 3)],
      ["Mean clock", quantity(clock_hz, "Hz", 3)],
    ];
  }

  /** A line that lists the parts of a time, the largest first. */
  function split(id, title, seconds = {}) {
    const names = { units: "units taken", clock: "a lower clock", hbm: "HBM", noc: "on-chip network", hbm_bandwidth: "HBM bandwidth", noc_bandwidth: "network bandwidth", matrix: "matrix units", vector: "vector units", timed: "a given duration" };
    const listed = Object.entries(seconds)
      .filter(([, lost]) => lost > 0)
      .sort((one, other) => other[1] - one[1])
      .map(([cause, lost]) => `${names[cause] ?? cause.replace("_", " ")} ${format.seconds(lost)}`);
    return listed.length ? [element("p", { className: "subject", id }, `${title}: ${listed.join(", ")}.`)] : [];
  }

  function modelFacts({ tokens_per_s, flops_utilisation, memory_bytes_per_rank: memory }) {
    return [
      ["Tokens per second", format.count(tokens_per_s)],
      ["Model FLOPs utilisation", format.percent(flops_utilisation)],
      [`Memory, of ${quantity(memory.capacity, "B")}`, quantity(memory.total, "B")],
    ];
  }

  /** Part of a run says nothing certain about the whole. */
  function verdict({ state, message, warming_up: warmingUp }) {
    if (format.hasEnded(state)) return message;
    if (state === "waiting") return "Setting up, or waiting for its turn.";
    if (warmingUp) return state === "paused" ? "Paused in the warm-up, which is not measured." : "Warming up. This iteration is not measured.";
    if (message) return `So far, ${message[0].toLowerCase()}${message.slice(1)}`;
    return state === "paused" ? "Paused before the first operation." : "Starting.";
  }

  return (run) => {
    name.textContent = run.name;
    state.textContent = state.className = run.state;
    subject.textContent = run.subject ?? "";
    notes.replaceChildren(acesim.caveats(format.caveats(run)));
    sentence.textContent = verdict(run);
    sentence.className = run.state === "failed" ? "bad" : "";
    progress.hidden = format.hasEnded(run.state);
    progress.value = run.progress;
    figures.replaceChildren(...facts(run).map(([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value))));

    const parts = format.parts(run.breakdown_s);
    const whole = format.sum(parts.map((part) => part.value));
    const keys = parts
      .filter((part) => part.value > 0)
      .map((part) => format.key(part.key, part.label, element("b", {}, format.seconds(part.value)), element("i", {}, format.percent(part.value / whole))));
    const scope = run.result ? `One step of rank ${run.result.last_rank}, which finishes last` : `Rank ${run.ranks[0]?.rank ?? 0}, ${format.period(run)}`;
    breakdown.hidden = whole === 0 || Boolean(run.warming_up);
    breakdown.replaceChildren(
      format.bar(parts, whole),
      element("div", { className: "legend" }, ...keys, element("span", { className: "scope" }, scope)),
      ...split("bounds", "Compute by what bounds it", run.result?.compute_bounds_s),
      ...split("causes", "Contention by cause", run.result?.contention_causes_s),
    );
  };
}
