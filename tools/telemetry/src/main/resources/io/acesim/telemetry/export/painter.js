/**
 * Paints a timeline. A span's area is its time, so the band on top of a kernel is what it lost.
 * Spans narrower than a pixel or two are summed, which bounds the painting whatever their number.
 */
const painter = (() => {
  "use strict";
  const AXIS_PX = 22;
  const CAPTIONED_PX = 44;
  const NARROWEST_PX = 1.5;
  const LOSSES = Object.keys(format.RESOURCES).map((key) => [key, `lost_${key}_ps`]);
  const INKS = ["card", "page", "line", "text", "muted", "compute", "communication", "queued", "on-fill", ...Object.keys(format.RESOURCES)];

  /** Gives each track a row: by rank, kernels before collectives. */
  function layOut(tracks) {
    const ordered = [...tracks].sort((a, b) => a.rank - b.rank || b.computes - a.computes || a.name.localeCompare(b.name, "en", { numeric: true }));
    const ranks = new Set(tracks.map((track) => track.rank)).size;
    const laneHeight = Math.max(3, Math.min(ranks > 1 ? 12 : 20, 100 / tracks.filter((track) => !track.computes).length));
    let y = AXIS_PX;
    const rows = ordered.map((track, at) => {
      const before = ordered[at - 1];
      const first = before?.rank !== track.rank;
      const leads = first || track.computes || before.computes;
      y += first ? 10 : leads ? 5 : 1;
      const what = !track.computes ? "collectives" : track.name === "0" ? "kernels" : `stream ${track.name}`;
      const height = track.computes ? (ranks > 1 ? 24 : 48) : laneHeight;
      const row = { track, y, height, label: !leads ? "" : ranks > 1 ? `${track.rank}: ${what}` : what };
      y += height;
      return row;
    });
    return { rows, height: Math.max(y, 70) + 14 };
  }

  function box(pen, inks, row, left, right, span) {
    // Edges between pixels would show as stripes that mean nothing.
    const [x0, x1] = [Math.round(left), Math.round(right)];
    const width = x1 - x0 > 5 ? x1 - x0 - 1 : Math.max(1, x1 - x0);
    pen.fillStyle = row.track.computes ? inks.compute : inks.communication;
    pen.fillRect(x0, row.y, width, row.height);
    const bands = row.track.computes ? LOSSES.map(([key, column]) => [key, span[column]]) : [["queued", span.busy_ps - span.solo_ps]];
    let y = row.y;
    for (const [ink, ps] of bands) {
      if (ps <= 0.002 * span.busy_ps) continue;
      const height = Math.min(row.y + row.height - y, Math.max(1.5, (row.height * ps) / span.busy_ps));
      pen.fillStyle = inks[ink];
      pen.fillRect(x0, y, width, height);
      y += height;
    }
    if (width > CAPTIONED_PX && span.name !== undefined) {
      const text = `${span.busy_ps >= 1.005 * span.solo_ps ? `${format.stretch(span)} ` : ""}${span.name}`;
      caption(pen, row.track.computes ? inks["on-fill"] : inks.text, row, x0, width, text);
    }
  }

  function caption(pen, ink, row, x, width, text) {
    if (width <= CAPTIONED_PX || row.height < 12) return;
    const fits = Math.floor((width - 8) / 6.3);
    pen.fillStyle = ink;
    pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, x + 4, row.y + row.height - Math.min(6, row.height / 4), width - 6);
  }

  function track(pen, inks, row, viewport, xOf) {
    const { spans } = row.track;
    const { from, to } = viewport;
    let group = null;
    const flush = () => {
      if (group) box(pen, inks, row, group.x0, group.x1, group);
      group = null;
    };
    for (let at = Spans.firstAfter(spans, from); at < spans.length; at++) {
      const span = spans[at];
      if (span.start_ps > to) continue;
      const x0 = xOf(Math.max(from, span.start_ps));
      const x1 = xOf(Math.min(to, span.end_ps));
      if (group && x1 - group.x0 > NARROWEST_PX) flush();
      if (x1 - x0 >= NARROWEST_PX) {
        box(pen, inks, row, x0, x1, span);
        continue;
      }
      group ??= { x0, x1, busy_ps: 0, solo_ps: 0, lost_sm_ps: 0, lost_l2_ps: 0, lost_noc_ps: 0, lost_hbm_ps: 0 };
      group.x1 = Math.max(x1, group.x0 + NARROWEST_PX);
      group.busy_ps += span.busy_ps;
      group.solo_ps += span.solo_ps;
      group.lost_sm_ps += span.lost_sm_ps;
      group.lost_l2_ps += span.lost_l2_ps;
      group.lost_noc_ps += span.lost_noc_ps;
      group.lost_hbm_ps += span.lost_hbm_ps;
    }
    flush();
    if (row.track.underWay) unfinished(pen, inks, row, xOf(Math.max(from, row.track.underWay.start_ps)), xOf(Math.min(to, row.track.underWay.end_ps)));
  }

  /** Pale, since its stretch is not known until it ends. */
  function unfinished(pen, inks, row, x0, x1) {
    if (x1 <= x0) return;
    pen.fillStyle = row.track.computes ? inks.compute : inks.communication;
    pen.globalAlpha = 0.35;
    pen.fillRect(x0, row.y, x1 - x0, row.height);
    pen.globalAlpha = 1;
    caption(pen, inks.text, row, x0, x1 - x0, `${row.track.underWay.name} (under way)`);
  }

  /** `phases` are stretches with a `label`, perhaps `shaded`; `marked` is a span to outline. */
  function paint(canvas, { rows, height }, viewport, gutter, phases, marked) {
    const width = canvas.clientWidth;
    canvas.style.height = `${height}px`;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    const inks = Object.fromEntries(INKS.map((name) => [name, acesim.colour(name)]));
    const { from, to } = viewport;
    const xOf = (ps) => gutter + ((ps - from) * (width - gutter)) / (to - from);
    pen.fillStyle = inks.card;
    pen.fillRect(0, 0, width, height);

    for (const phase of phases.filter((each) => each.to > from && each.from < to)) {
      const [x0, x1] = [xOf(Math.max(from, phase.from)), xOf(Math.min(to, phase.to))];
      pen.fillStyle = phase.shaded ? inks.page : inks.card;
      pen.fillRect(x0, AXIS_PX - 4, x1 - x0, height);
      pen.fillStyle = inks.muted;
      const fitting = [phase.label, phase.label.split(":")[0]].find((text) => pen.measureText(text).width + 8 < x1 - x0);
      pen.fillText(fitting ?? "", x0 + 5, height - 3);
    }
    const { ticks, label } = viewport.ticks((width - gutter) / 100);
    for (const ps of ticks) {
      pen.fillStyle = inks.line;
      pen.fillRect(Math.round(xOf(ps)), 4, 1, height - 18);
      pen.fillStyle = inks.muted;
      if (xOf(ps) + 4 + pen.measureText(label(ps)).width < width) pen.fillText(label(ps), xOf(ps) + 4, 13);
    }
    for (const row of rows) {
      pen.fillStyle = inks.muted;
      pen.fillText(row.label, 0, row.y + Math.max(8, row.height / 2 + 4), gutter - 6);
      track(pen, inks, row, viewport, xOf);
      if (marked && marked.track === row.track.index && marked.end_ps > from) {
        const x0 = xOf(Math.max(from, marked.start_ps));
        Object.assign(pen, { strokeStyle: inks.text, lineWidth: 2 }).strokeRect(x0, row.y - 1, xOf(Math.min(to, marked.end_ps)) - x0, row.height + 2);
      }
    }
  }

  return { layOut, paint };
})();
