"use strict";

/** Kernels and collectives over time: wheel or keys to zoom, drag to pan, hover for the cause. */
function timelineView(parent, viewport) {
  const { element } = acesim;
  const GUTTER_PX = 84;
  const REACH_PX = 2;

  const canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "Timeline. Plus and minus zoom; the arrow keys pan." });
  const range = element("span", { id: "range", className: "scope" });
  const oneStep = format.button("Measured step", () => viewport.show(...stepPs));
  const figure = format.card(
    "timeline", "Timeline",
    format.button("+", () => viewport.zoom(0.5), { ariaLabel: "Zoom in" }),
    format.button("−", () => viewport.zoom(2), { ariaLabel: "Zoom out" }),
    oneStep,
    format.button("Whole run", () => viewport.reset()),
    format.button("Save as PNG", () => savePng()),
  );
  const keys = [
    format.key("compute", "Kernel"),
    ...Object.entries(format.RESOURCES).map(([key, name]) => format.key(key, `contention: ${name}`)),
    format.key("communication", "Collective"),
    format.key("queued", "beyond its time alone"),
  ];
  const notes = element("div");
  figure.append(canvas, element("div", { className: "legend" }, ...keys, range), notes);
  parent.append(figure);

  let layout = painter.layOut([]);
  let stepPs = null;
  let phases = [];
  let marked, shownSpans;
  let pending = false;

  function savePng() {
    const HEADING_PX = 44;
    const picture = element("canvas", { width: canvas.width, height: canvas.height + HEADING_PX * devicePixelRatio });
    const pen = picture.getContext("2d");
    const write = (font, ink, text, y) => Object.assign(pen, { font: `${font} sans-serif`, fillStyle: acesim.colour(ink) }).fillText(text, 0, y, canvas.clientWidth);
    Object.assign(pen, { fillStyle: acesim.colour("card") }).fillRect(0, 0, picture.width, picture.height);
    pen.drawImage(canvas, 0, HEADING_PX * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    write("600 15px", "text", "Timeline", 18);
    write("11px", "muted", acesim.subjectOf(canvas), 35);
    picture.toBlob((blob) => acesim.download("timeline.png", blob));
  }

  function phasesOf(run) {
    const from = format.warmUpPs(run);
    const planned = run.settings.fidelity === "cycle" ? ": its first kernels are not simulated, and take their planned time" : ": not measured";
    const measured = run.result ? [{ from, to: run.step_ps[1], shaded: true, label: run.measured_steps > 1 ? "the measured steps" : "the measured step" }] : [];
    return from > 0 ? [{ from: 0, to: from, label: `warm-up${planned}` }, ...measured] : [];
  }

  function draw() {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      if (canvas.clientWidth === 0) return;
      painter.paint(canvas, layout, viewport, GUTTER_PX, phases, marked);
      range.textContent = `${format.picoseconds(viewport.to - viewport.from)} in view · scroll to zoom, drag to pan`;
    });
  }

  const plotWidth = () => canvas.clientWidth - GUTTER_PX;
  const shareAt = (event) => Math.max(0, (event.offsetX - GUTTER_PX) / plotWidth());

  function spanAt(event) {
    const row = layout.rows.find(({ y, height }) => event.offsetY >= y && event.offsetY <= y + height + 1);
    if (!row || event.offsetX < GUTTER_PX) return undefined;
    const ps = viewport.from + shareAt(event) * (viewport.to - viewport.from);
    const reachPs = (REACH_PX * (viewport.to - viewport.from)) / plotWidth();
    const at = Spans.firstAfter(row.track.spans, ps);
    return [row.track.spans[at], row.track.spans[at - 1], row.track.underWay].find((span) => span && span.start_ps - reachPs <= ps && ps <= span.end_ps + reachPs);
  }

  function describe(span) {
    if (span.busy_ps === undefined) return [["Starts at", format.picoseconds(span.start_ps)], ["Under way for", format.picoseconds(span.end_ps - span.start_ps)]];
    const lines = [
      ["Starts at", format.picoseconds(span.start_ps)],
      ["Took", format.picoseconds(span.busy_ps)],
      ["Alone", format.picoseconds(span.solo_ps)],
      ["Stretch", format.stretch(span)],
    ];
    if (span.kind !== "kernel") return [[span.kind, acesim.quantity(span.bytes, "B")], ...lines];
    const causes = Spans.causes(span);
    lines.push(...causes.map(({ key, value }) => [format.key(key, `Contention: ${format.RESOURCES[key]}`), format.picoseconds(value)]));
    const restPs = span.busy_ps - span.solo_ps - format.sum(causes.map((cause) => cause.value));
    if (restPs > 0.005 * span.busy_ps) lines.push([format.key("compute", "Not due to communication"), format.picoseconds(restPs)]);
    return lines;
  }

  let draggedFrom = null;
  canvas.onpointerdown = (event) => {
    draggedFrom = event.clientX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (draggedFrom = null);
  canvas.onpointerleave = (event) => format.tooltip(event);
  canvas.onpointermove = (event) => {
    if (draggedFrom !== null) {
      viewport.pan((draggedFrom - event.clientX) / plotWidth());
      draggedFrom = event.clientX;
    }
    const span = draggedFrom === null ? spanAt(event) : undefined;
    const more = span?.count > 1 ? ` and ${format.count(span.count - 1)} more` : "";
    format.tooltip(event, span && span.name + more, span && describe(span));
  };
  canvas.ondblclick = () => viewport.reset();
  canvas.addEventListener("wheel", (event) => {
    // With nothing more to zoom out to, the wheel scrolls the page.
    if (viewport.whole && event.deltaY >= 0) return;
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) viewport.pan(event.deltaX / plotWidth());
    else viewport.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.08 : 0.0025)), shareAt(event));
  }, { passive: false });
  canvas.onkeydown = (event) => {
    const zoom = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    const pan = { ArrowLeft: -0.2, ArrowRight: 0.2 }[event.key];
    if (zoom) viewport.zoom(zoom);
    if (pan) viewport.pan(pan);
  };
  viewport.onChange(draw);
  addEventListener("resize", draw);
  format.onThemeChange(draw);

  return {
    show(run, spans) {
      layout = painter.layOut(spans.tracksWith(run.ranks, Math.round(run.time_s * 1e12)));
      stepPs = run.step_ps?.[0] > 0 ? run.step_ps : null;
      phases = phasesOf(run);
      if (spans !== shownSpans) [marked, shownSpans] = [undefined, spans];
      oneStep.hidden = !stepPs;
      notes.replaceChildren(acesim.caveats(run.notes.filter(format.ofTimeline)));
      canvas.ariaDescription = phases.map(({ label }) => label).join("; ");
      figure.dataset.spans = spans.count;
      draw();
    },
    /** Outlines a span, with twice its length in view on either side. */
    locate(span) {
      const marginPs = 2 * (span.end_ps - span.start_ps);
      marked = span;
      viewport.show(span.start_ps - marginPs, span.end_ps + marginPs);
      canvas.focus({ preventScroll: true });
      figure.scrollIntoView({ block: "nearest" });
    },
  };
}
