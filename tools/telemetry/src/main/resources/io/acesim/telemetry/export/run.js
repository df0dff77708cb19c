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
  const bare = element("p", { className: "muted" }, "Only the result was saved. Run it again to see the chip and the timeline.");
  const stages = stagesView(whole);
  whole.append(...panels, recorded, bare);
  recorded.append(top);
  const chip = chipView(top);
  const timeline = timelineView(recorded, viewport);
  const series = seriesView(recorded, viewport);
  recorded.append(bottom);
  const lists = listsView(top, bottom, timeline.locate);

  let run, shownSpans;

  function showRank() {
    const rank = run.ranks[ranks.selectedIndex];
    chip(run, rank);
    series(run, rank);
    lists(run, rank, shownSpans);
  }

  function offerRanks(another) {
    const names = run.ranks.map(({ rank, stands_for: alike }) => `Rank ${rank}${alike > 1 ? ` and ${alike - 1} alike` : ""}`);
    if (names.join() !== [...ranks.options].map((option) => option.text).join()) {
      ranks.replaceChildren(...names.map((name) => new Option(name)));
    }
    // A result's figures are those of the rank that finishes last.
    if (another) ranks.selectedIndex = Math.max(0, run.ranks.findIndex(({ rank }) => rank === run.result?.last_rank));
    ranks.hidden = names.length < 2;
  }

  return (shownRun, spans) => {
    const justEnded = Boolean(shownRun?.result && !run?.result);
    run = shownRun;
    whole.hidden = !run;
    if (!run) return;
    headline(run);
    stages(run);
    whole.dataset.subject = [run.name, run.subject].filter(Boolean).join(": ");
    offerRanks(spans !== shownSpans || justEnded);
    bare.hidden = !run.result || run.ranks.length > 0;
    recorded.hidden = run.ranks.length === 0;
    if (recorded.hidden) return;
    viewport.extend(Math.round(run.time_s * 1e12));
    // A finished run opens on the step that its figures are about.
    if (spans !== shownSpans || (justEnded && viewport.whole)) viewport.show(...(run.step_ps?.[0] > 0 ? run.step_ps : [0, Infinity]));
    shownSpans = spans;
    timeline.show(run, spans);
    showRank();
  };
}
