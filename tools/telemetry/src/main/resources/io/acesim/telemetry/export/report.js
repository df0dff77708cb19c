// A page that holds its runs, and perhaps a sweep.
(() => {
  "use strict";
  const runs = acesim.data.runs.map((run, id) => ({ ...run, id }));
  if (acesim.data.sweep) sweepView(acesim.main)(acesim.data.sweep);
  const compare = comparisonView(acesim.main, { select });
  const show = runView(acesim.main);

  function select(id) {
    const run = runs[id];
    run.spans ??= new Spans().add(run.timeline);
    compare(runs, id);
    show(run, run.spans);
  }

  if (runs.length) select(0);
})();
