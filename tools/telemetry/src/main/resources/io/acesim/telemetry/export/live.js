// A page that follows a server. Events say what has changed; the page then asks for what it shows.
(() => {
  "use strict";
  const { element, main } = acesim;
  let snapshot = { runs: [], sweeps: [] };
  // The address says what is selected, so that a reload keeps it.
  const remembered = (key) => Number(new URLSearchParams(location.hash.slice(1)).get(key)) || null;
  let [selectedId, sweepId] = [remembered("run"), remembered("sweep")];
  let shown = null;
  let sweep = null;
  /** Of each run, what its summary leaves out and a comparison needs. */
  const detailsById = new Map();
  const SWEEP_REST_MS = 700;
  const LIMITS_REST_MS = 300;

  const forms = launcher({ selectRun, selectSweep });
  const connection = element("span", { id: "connection", role: "alert", hidden: true });
  const report = element("a", { href: "report.html", download: "report.html", className: "button" }, "Save report");
  document.querySelector("header").append(connection, forms.opener, report);

  const empty = element("p", { id: "empty", className: "card muted", hidden: true }, "Nothing is open. Choose a result, a sweep or a scenario above.");
  const task = element("section", { id: "task", className: "card", hidden: true });
  main.append(empty, task);
  const showSweep = sweepView(main, (id, point) => api.attempt(async () => selectRun((await api.post(`sweeps/${id}/points/${point}`)).id)));
  const compare = comparisonView(main, { select: selectRun, remove });
  const gains = gainsView(main);
  const limits = limitsView(() => api.attempt(() => api.post(`runs/${selectedId}/limits`).then(loadLimits)));
  const control = (label, verb) => format.button(label, () => api.attempt(() => api.post(`runs/${selectedId}/${verb}`)), { id: verb });
  const [pause, step, resume] = [control("Pause", "pause"), control("Step", "step"), control("Resume", "resume")];
  const stop = format.button("Stop", () => remove(selectedId), { id: "stop" });
  const trace = element("a", { download: "trace.json", className: "button" }, "Perfetto trace");
  const show = runView(main, [pause, resume, step, stop, trace], [forms.editor, limits.figure]);

  function remove(id) {
    api.attempt(() => api.remove(`runs/${id}`));
  }

  function selectRun(id) {
    return api.attempt(async () => {
      snapshot = await api.get("snapshot");
      selectedId = id;
      update();
    });
  }

  function selectSweep(id) {
    return api.attempt(async () => {
      snapshot = await api.get("snapshot");
      sweepId = id;
      update();
    });
  }

  function showComparison() {
    const runs = snapshot.runs.map((run) => ({ ...detailsById.get(run.id), ...run }));
    compare(runs, selectedId);
    gains(runs, selectedId);
  }

  const keep = (id, { state, version, subject, settings, notes, result, gain }) => detailsById.set(id, { state, version, subject, settings, notes, result, gain });
  /** A run that has ended may still be given its gain. */
  const outdated = ({ id, state, version }) => detailsById.get(id)?.state !== state || (format.hasEnded(state) && detailsById.get(id).version < version);

  const loadLimits = api.coalesced(async () => {
    const run = shown;
    const found = run?.result ? await api.get(`runs/${run.id}/limits`) : {};
    if (run?.id !== shown?.id) return;
    limits.show(run, found.state && found);
    if (found.state === "running") setTimeout(loadLimits, LIMITS_REST_MS);
  });

  const loadSweep = api.coalesced(async () => {
    const summary = snapshot.sweeps.find(({ id }) => id === sweepId);
    if (!summary) return showSweep((sweep = null));
    if (summary.id === sweep?.id && summary.finished <= sweep.finished && summary.note_count === sweep.note_count) return;
    showSweep((sweep = { ...(await api.get(`sweeps/${summary.id}`)), id: summary.id }));
    await new Promise((rested) => setTimeout(rested, SWEEP_REST_MS));
  });

  const load = api.coalesced(async () => {
    const summary = snapshot.runs.find((run) => run.id === selectedId);
    if (summary && (summary.id !== shown?.id || summary.version > shown.version)) {
      const run = { ...(await api.get(`runs/${summary.id}`)), id: summary.id };
      run.spans = shown?.id === run.id ? shown.spans : new Spans();
      for (let total = Infinity; run.spans.count < total; ) {
        const page = await api.get(`runs/${run.id}/timeline?generation=${run.spans.generation}&from=${run.spans.count}`);
        if (run.id !== selectedId) return;
        run.spans.add(page);
        // A long timeline takes a while to arrive, and the rest need not wait for it.
        if (page.from === 0 && run.spans.count < page.total && run.id !== shown?.id) present({ ...run, version: -1 }, summary);
        // A fast run must not keep this loop from ending.
        total = page.spans.length ? Math.min(total, page.total) : 0;
      }
      present(run, summary);
    }
    for (const { id } of snapshot.runs.filter(outdated)) {
      keep(id, await api.get(`runs/${id}`));
    }
    showComparison();
  });

  function present(run, summary) {
    if (run.id !== shown?.id) limits.show(run);
    shown = run;
    keep(run.id, run);
    loadLimits();
    forms.edit(run);
    show(run, run.spans);
    showControls(run, summary);
  }

  function showControls({ id, state }, { removable, saved }) {
    const ended = format.hasEnded(state);
    const controls = [pause, resume, step, stop, trace];
    const focused = controls.find((each) => each === document.activeElement);
    pause.hidden = ended || state === "paused";
    resume.hidden = state !== "paused";
    step.hidden = ended;
    stop.hidden = ended || !removable;
    trace.hidden = !ended || saved;
    trace.href = `api/runs/${id}/trace.json`;
    if (focused?.hidden) controls.find((each) => !each.hidden)?.focus();
  }

  function showTask({ name, progress, message } = {}) {
    task.hidden = name === undefined;
    if (task.hidden) return;
    const title = element("div", { className: "title" }, element("h2", {}, name), element("span", { className: "muted" }, format.percent(progress)));
    task.replaceChildren(title, element("progress", { max: 1, value: progress, hidden: progress >= 1, ariaLabel: name }), element("p", {}, message));
  }

  function update() {
    if (!snapshot.runs.some((run) => run.id === selectedId)) {
      selectedId = (snapshot.runs.find((run) => !format.hasEnded(run.state)) ?? snapshot.runs[0])?.id ?? null;
    }
    if (selectedId === null) show((shown = null));
    empty.hidden = snapshot.runs.length + snapshot.sweeps.length > 0 || "task" in snapshot;
    showTask(snapshot.task);
    if (!snapshot.sweeps.some(({ id }) => id === sweepId)) sweepId = snapshot.sweeps.at(-1)?.id ?? null;
    const selection = new URLSearchParams(Object.entries({ run: selectedId, sweep: sweepId }).filter(([, id]) => id !== null));
    if (location.hash.slice(1) !== String(selection)) history.replaceState(null, "", `#${selection}`);
    report.hidden = selectedId === null && sweepId === null;
    report.href = sweepId === null ? "report.html" : `report.html?sweep=${sweepId}`;
    loadSweep();
    showComparison();
    load();
  }

  const events = new EventSource("api/events");
  events.addEventListener("snapshot", (event) => {
    snapshot = JSON.parse(event.data);
    update();
  });
  events.onerror = () => {
    connection.hidden = false;
    // The browser gives up only when it is refused, as by a new process with another token.
    connection.textContent = events.readyState === EventSource.CLOSED ? api.STALE : "The server is not answering";
  };
  events.onopen = () => {
    // It may be another process now, with other runs under the same numbers.
    connection.hidden = true;
    shown = null;
    sweep = null;
    detailsById.clear();
  };

  api.attempt(async () => {
    const [entries, first] = await Promise.all([forms.list(), api.get("snapshot")]);
    const saved = entries.find(({ kind }) => kind === "result" || kind === "sweep");
    if (saved && first.runs.length + first.sweeps.length === 0) await forms.open(saved);
  });
})();
