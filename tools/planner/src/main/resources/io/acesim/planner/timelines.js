// Draws the timelines before and after on one scale, below the table of steps.
(() => {
  const { data, element, main, quantity } = acesim;
  const section = element("section", {}, element("h2", {}, "Timelines"));
  section.append(element("p", { className: "muted" }, "A collective is drawn from when all its members have posted it. Drag the slider to zoom."));
  main.querySelector("section").after(section);
  const longest = Math.max(...data.timelines.map((timeline) => timeline.seconds));
  

  function bar(params, api) {
    const [left, middle] = api.coord([api.value(0), api.value(2)]);
    const right = api.coord([api.value(1), api.value(2)])[0];
    const height = api.size([0, 1])[1] * 0.7;
    const gap = right - left > 3 ? 1 : 0;
    const whole = { x: left, y: middle - height / 2, width: Math.max(0.4, right - left - gap), height };
    const shape = echarts.graphic.clipRectByRect(whole, params.coordSys);
    return shape && { type: "rect", shape, style: { fill: api.visual("color") } };
  }

  function describe({ value: [start, end, , name, count] }) {
    return element("span", {}, `${name}${count > 1 ? ` and ${count - 1} more` : ""}: ${quantity(end - start, "s")}`);
  }

  for (const { title, seconds, lanes } of data.timelines) {
    const options = () => ({
      tooltip: { formatter: describe },
      grid: { left: 170, right: 40, top: 10, bottom: 60 },
      dataZoom: [{ type: "slider", filterMode: "weakFilter", height: 16, bottom: 8, showDetail: false, showDataShadow: false }],
      xAxis: { type: "value", min: 0, max: longest, axisLabel: { formatter: (value) => quantity(value, "s", 9), showMaxLabel: false } },
      yAxis: { type: "category", inverse: true, data: lanes.map((lane) => `rank ${lane.rank} ${lane.kind}`), axisLabel: { interval: 0 } },
      series: lanes.map((lane, row) => ({
        type: "custom",
        renderItem: bar,
        progressive: 0,
        encode: { x: [0, 1], y: 2 },
        color: acesim.colour(lane.kind === "compute" ? "compute" : "communication"),
        data: lane.spans.map(([start, end, name, count]) => [start, end, row, name, count]),
      })),
    });
    acesim.chart(section, `${title}: ${quantity(seconds, "s")}`, options, 80 + 26 * lanes.length);
  }
})();
