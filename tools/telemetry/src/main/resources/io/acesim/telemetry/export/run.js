"use strict";

/** Every view of one run. `tools` go beside its name, and `panels` under the headline. */
function runView(parent, tools = [], panels = []) {
  const { element } = acesim;
  const viewport = new Viewport();
  const ranks = element("select", { id: "rank", ariaLabel: "Rank", onchange: () => showRank() });
  const whole = element("div", { hidden: true });
  parent.append(whole);

  const headline = headlineView(whole, [ranks, ...tools]);
  const recorded = element("div");
  const top = element("div", { className: "chip-and-list" });
  const bottom = element("div", { className: "pair" });
  const notes = element("ul", { id: "notes", className: "muted" });
  whole.append(...panels, recorded, notes);
  recorded.append(top);
  const chip = chipView(top);
  const timeline = timelineView(recorded, viewport);
  const series = seriesView(recorded, viewport);
  recorded.append(bottom);
  const lists = listsView(top, bottom);

  let run, shownSpans;

  function showRank() {
    const rank = run.ranks[ranks.selectedIndex];
    chip(run, rank);
    series(rank);
    lists(run, rank, shownSpans);
  }

  function offerRanks() {
    const names = run.ranks.map(({ rank, stands_for: alike }) => `Rank ${rank}${alike > 1 ? ` and ${alike - 1} alike` : ""}`);
    if (names.join() !== [...ranks.options].map((option) => option.text).join()) {
      ranks.replaceChildren(...names.map((name) => new Option(name)));
    }
    ranks.hidden = names.length < 2;
  }

  return (shownRun, spans) => {
    run = shownRun;
    whole.hidden = !run;
    if (!run) return;
    headline(run);
    offerRanks();
    const bare = run.result && run.ranks.length === 0 ? ["Only the result was saved. Run it again to see the chip and the timeline."] : [];
    notes.replaceChildren(...[...bare, ...(run.result?.notes ?? []), ...run.notes].map((note) => element("li", {}, note)));
    recorded.hidden = run.ranks.length === 0;
    if (recorded.hidden) return;
    viewport.extend(Math.round(run.time_s * 1e12));
    // A finished run opens on the step that its figures are about.
    if (spans !== shownSpans) viewport.show(...(run.step_ps?.[0] > 0 ? run.step_ps : [0, Infinity]));
    shownSpans = spans;
    timeline(run, spans);
    showRank();
  };
}
