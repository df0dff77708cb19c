// A page that holds its runs, and perhaps a sweep.
(() => {
  "use strict";
  const runs = acesim.data.runs.map((run, id) => ({ ...run, id }));
  if (acesim.data.sweep) sweepView(acesim.main)(acesim.data.sweep);
  const compare = comparisonView(acesim.main, { select });
  const gains = gainsView(acesim.main);
  const limits = limitsView();
  const show = runView(acesim.main, [], [limits.figure]);

  function select(id) {
    const run = runs[id];
    run.spans ??= new Spans().add(run.timeline);
    compare(runs, id);
    gains(runs, id);
    limits.show(run, run.limits);
    show(run, run.spans);
  }

  if (runs.length) select(0);
})();
