/** A run's timeline, filled page by page. Each track holds its spans in the order they ended. */
class Spans {
  tracks = [];
  generation = 0;
  count = 0;

  static fromRow(columns, row) {
    const span = {};
    columns.forEach((column, at) => (span[column] = row[at]));
    return span;
  }

  /** What a kernel lost to each resource, the largest loss first. */
  static causes(span) {
    return Object.keys(format.RESOURCES)
      .map((key) => ({ key, value: span[`lost_${key}_ps`] }))
      .filter((cause) => cause.value > 0)
      .sort((a, b) => b.value - a.value);
  }

  /** The place of the first span that ends at or after `ps`. */
  static firstAfter(spans, ps) {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (spans[middle].end_ps < ps) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The tracks, each with the operation that is under way on it; more are made where needed. */
  tracksWith(ranks, nowPs) {
    const tracks = this.tracks.map((track) => ({ ...track }));
    for (const { rank, under_way: operations = [] } of ranks) {
      for (const operation of operations) {
        const computes = operation.kind === "kernel";
        const alike = tracks.filter((each) => each.rank === rank && each.computes === computes);
        const free = (each) => !each.underWay && (each.spans.at(-1)?.end_ps ?? 0) <= operation.start_ps;
        let track = alike.find(computes ? (each) => each.name === operation.stream : free);
        if (!track) tracks.push((track = { rank, computes, name: computes ? operation.stream : String(alike.length), spans: [] }));
        if (free(track)) track.underWay = { ...operation, end_ps: nowPs };
      }
    }
    return tracks;
  }

  add(page) {
    if (page.from === 0) this.tracks = [];
    this.tracks = page.tracks.map((track, at) => this.tracks[at] ?? { ...track, index: at, spans: [] });
    for (const row of page.spans) {
      const span = Spans.fromRow(page.columns, row);
      this.tracks[span.track].spans.push(span);
    }
    this.generation = page.generation;
    this.count = page.from + page.spans.length;
    return this;
  }
}
