// What every page's scripts share. Text reaches the page as text nodes only, never as markup.
const acesim = (() => {
  "use strict";

  const darkScheme = matchMedia("(prefers-color-scheme: dark)");

  /** A variable of the stylesheet, such as "muted". */
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

  const colours = (name) => colour(name).split(/\s*,\s*/);

  /** An element with properties and children; a string child is text. */
  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** So many significant digits at most. */
  const number = (value, digits = 4) => String(Number(value.toPrecision(digits)));

  /** The power of ten to show `size` in, and the unit with its prefix. */
  function prefixed(size, unit) {
    if (!["s", "B", "B/s", "Hz", "W", "J"].includes(unit)) return [1, unit ? ` ${unit}` : ""];
    const power = size === 0 ? 0 : Math.max(-4, Math.min(unit === "s" ? 0 : 5, Math.floor(Math.log10(size) / 3)));
    return [1000 ** power, ` ${["p", "n", "µ", "m", "", "k", "M", "G", "T", "P"][power + 4]}${unit}`];
  }

  /** A value in an SI unit with a fitting prefix: quantity(0.0021, "s") is "2.1 ms". */
  function quantity(value, unit, digits = 4) {
    const [scale, suffix] = prefixed(Math.abs(Number(value.toPrecision(digits))), unit);
    return number(value / scale, digits) + suffix;
  }

  const extent = (values) => values.reduce(([least, most], each) => [Math.min(least, each), Math.max(most, each)], [Infinity, -Infinity]);

  /** Prints any of `values` with digits enough to show two of their spread, as Listing.java does. */
  function amounts(values, unit) {
    const [least, most] = extent(values.filter((each) => typeof each === "number"));
    const needed = Math.ceil(Math.log10(Math.max(most, -least) / (most - least))) + 2;
    const [scale, suffix] = prefixed(Math.max(most, -least), unit);
    const decimals = Math.max(0, needed - 1 - Math.floor(Math.log10(Math.max(most, -least) / scale)));
    const text = needed > 4 && needed <= 8 ? (value) => (value / scale).toFixed(decimals) + suffix : (value) => quantity(value, unit);
    return (value) => (typeof value === "number" ? text(value) : "-");
  }

  /** What a reader must know before trusting the figures beside it. */
  const caveats = (texts) => element("ul", { className: "caveats" }, ...texts.map((text) => element("li", {}, text)));

  /** A table in a card. `alignment` has an "l" or an "r" for each column. */
  function table(headings, rows, alignment = "") {
    const line = (tag, cells) =>
      element("tr", {}, ...cells.map((cell, at) => element(tag, { className: alignment[at] === "r" ? "number" : "" }, cell)));
    const body = element("tbody", {}, ...rows.map((row) => line("td", row)));
    return element("div", { className: "card" }, element("table", {}, element("thead", {}, line("th", headings)), body));
  }

  function theme() {
    const muted = { color: colour("muted") };
    const rule = { lineStyle: { color: colour("line") } };
    const axis = { axisLine: rule, axisTick: rule, splitLine: rule, axisLabel: muted, nameTextStyle: muted };
    return {
      color: colours("series"),
      backgroundColor: colour("card"),
      textStyle: { fontFamily: "sans-serif" },
      legend: { textStyle: { color: colour("text") }, pageTextStyle: muted, inactiveColor: colour("line") },
      tooltip: { confine: true, backgroundColor: colour("card"), borderColor: colour("line"), textStyle: { color: colour("text") } },
      visualMap: { textStyle: muted },
      categoryAxis: axis,
      valueAxis: axis,
      logAxis: axis,
    };
  }

  function download(name, blob) {
    const href = URL.createObjectURL(blob);
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** The model and machine that `node` shows. */
  const subjectOf = (node) => node.closest("[data-subject]")?.dataset.subject ?? "";

  /** The same, and then the caveats that stand with it. */
  const contextOf = (node) => [subjectOf(node), ...[...(node.closest("[data-subject]")?.querySelector(".caveats")?.children ?? [])].map((item) => item.textContent)];

  /** Saves `drawing`, an SVG element with a viewBox, under its title and some smaller lines. */
  function saveSvg(drawing, title, details) {
    const { width, height } = drawing.viewBox.baseVal;
    const make = (tag, attributes, ...children) => {
      const made = document.createElementNS(drawing.namespaceURI, tag);
      Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
      made.append(...children);
      return made;
    };
    const wrapped = (text, size) => text.match(new RegExp(`\\S.{0,${Math.floor((width - 24) / (0.58 * size))}}(?=\\s|$)|\\S+`, "g")) ?? [];
    let top = 4;
    const lines = (text, size, more) => wrapped(text, size).map((line) => make("text", { x: 12, y: (top += size + 5), "font-size": size, ...more }, line));
    const heading = [...lines(title, 15, { fill: colour("text"), "font-weight": 600 }), ...details.flatMap((text) => lines(text, 11, { fill: colour("muted") }))];
    top += 8;
    Object.entries({ y: top, width, height }).forEach(([name, value]) => drawing.setAttribute(name, value));
    const size = { width, height: height + top };
    const whole = make("svg", { ...size, viewBox: `0 0 ${width} ${size.height}`, "font-family": "sans-serif" }, make("title", {}, title), make("rect", { ...size, fill: colour("card") }), ...heading, drawing);
    const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "chart";
    // The serialiser escapes text, which this version of ECharts does not when it exports.
    download(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" }));
  }

  /** A copy of a chart as it is zoomed now, without its slider. */
  function still(instance) {
    const sliders = instance.getOption().dataZoom ?? [];
    const showSliders = (show) => {
      instance.setOption({ dataZoom: sliders.map(() => ({ show })) });
      instance.getZr().refreshImmediately();
    };
    showSliders(false);
    const svg = instance.getDom().querySelector("svg").cloneNode(true);
    showSliders(true);
    svg.removeAttribute("style");
    svg.setAttribute("viewBox", `0 0 ${instance.getWidth()} ${instance.getHeight()}`);
    return svg;
  }

  /**
   * Appends a titled chart with a "Save as SVG" button to `parent`, which must be on the page.
   * `options` returns ECharts options; it is asked again by `redraw` and when the theme changes.
   * Among them may be a `remark` to stand under the chart, and a `heading` in place of the title.
   * A tooltip formatter must return an element, since ECharts takes a string for markup.
   */
  function chart(parent, title, options, heightPx = 340) {
    const holder = element("div", { className: "chart", role: "img", ariaLabel: title });
    holder.style.height = `${heightPx}px`;
    const [heading, remark] = [element("span"), element("p", { className: "remark" })];
    const onclick = () => saveSvg(still(instance), heading.textContent, [...contextOf(holder), remark.textContent]);
    const figure = element("figure", { className: "card" }, element("figcaption", {}, heading, element("button", { type: "button", onclick }, "Save as SVG")), holder, remark);
    parent.append(figure);

    let instance;
    function redraw() {
      const { heading: name = title, remark: text = "", ...rest } = options();
      [heading.textContent, remark.textContent] = [name, text];
      instance.setOption({ animation: false, ...rest }, { notMerge: true });
    }
    const start = () => {
      instance?.dispose();
      instance = echarts.init(holder, theme(), { renderer: "svg" });
      redraw();
    };
    start();
    const sizes = new ResizeObserver(() => instance.resize());
    sizes.observe(holder);
    darkScheme.addEventListener("change", start);
    const remove = () => {
      darkScheme.removeEventListener("change", start);
      sizes.disconnect();
      instance.dispose();
      figure.remove();
    };
    const onClick = (listener) =>
      // The chart is made anew when the theme changes, so the listener is added at each press.
      holder.addEventListener("pointerdown", () => instance.off("click").on("click", listener));
    return { figure, redraw, remove, onClick };
  }

  const data = JSON.parse(document.getElementById("data").textContent);
  return {
    data, main: document.querySelector("main"), element, table, caveats, chart, colour, colours,
    number, quantity, amounts, extent, download, subjectOf, contextOf, saveSvg, darkScheme,
  };
})();
