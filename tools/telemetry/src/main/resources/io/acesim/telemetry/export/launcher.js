"use strict";

/** The forms that open what is saved, and that run a scenario again with changes. */
function launcher({ selectRun, selectSweep }) {
  const { element } = acesim;
  const GROUPS = { result: "Saved results", sweep: "Saved sweeps", scenario: "Scenarios to run", example: "Examples to run" };
  let meanings = {};
  let run;

  const choices = element("select", { id: "choices", required: true, ariaLabel: "What to open or run" });
  /** A form does one thing at a time, and a double click is one click. */
  function form(properties, action, ...children) {
    let busy = false;
    function onclick(event) {
      if (event.detail > 1 && event.target.type === "submit") event.preventDefault();
    }
    async function onsubmit(event) {
      event.preventDefault();
      if (busy) return;
      busy = true;
      await api.attempt(action);
      busy = false;
    }
    return element("form", { ...properties, onclick, onsubmit }, ...children);
  }

  async function open({ kind, path }) {
    if (kind === "result") await selectRun((await api.post("open", { path })).ids[0]);
    else if (kind === "sweep") await selectSweep((await api.post("sweeps", { path })).id);
    else await selectRun((await api.post("runs", { [kind === "example" ? "example" : "file"]: path })).id);
  }

  let listed;
  async function list() {
    const catalog = await api.get("catalog");
    meanings = catalog.keys;
    const all = [...catalog.files, ...Object.keys(catalog.examples).map((path) => ({ kind: "example", path }))];
    if (listed === (listed = JSON.stringify(all))) return all;
    const option = (entry) => {
      const made = new Option(entry.path);
      Object.assign(made.dataset, entry);
      return made;
    };
    const groups = Object.entries(GROUPS).map(([kind, label]) => element("optgroup", { label }, ...all.filter((entry) => entry.kind === kind).map(option)));
    const chosen = choices.value;
    choices.replaceChildren(new Option("Choose what to open", ""), ...groups.filter((group) => group.children.length));
    choices.value = chosen;
    return all;
  }

  const opener = form({ id: "opener", onpointerenter: () => list().catch(() => {}) }, () => open(choices.selectedOptions[0].dataset), choices, element("button", {}, "Open"));

  const keys = element("datalist", { id: "keys" });
  const changes = element("div", { className: "changes" });
  const hint = element("span", { id: "hint", className: "scope" });
  const rows = () => [...changes.children].map((row) => [...row.children]);
  const current = (key) => run.settings[key.trim().replace(/\[(\d+)]/g, ".$1")];
  // The present value is only ever a placeholder, so nothing overwrites what was typed.
  const showCurrent = () => rows().forEach(([key, value]) => (value.placeholder = current(key.value) ? `now ${current(key.value)}` : "new value"));

  function addChange() {
    const value = element("input", { name: "value", placeholder: "new value", ariaLabel: "Value", autocomplete: "off" });
    const key = element("input", { name: "key", placeholder: "parameter, such as machine.endpoint.sram", ariaLabel: "Parameter", autocomplete: "off" });
    key.setAttribute("list", keys.id);
    key.oninput = () => {
      hint.textContent = meanings[key.value] ?? "";
      showCurrent();
    };
    changes.append(element("span", {}, key, value));
    return key;
  }

  function check(key, value) {
    if (!key) throw new Error(`Say which parameter is to be ${value}.`);
    if (!value) throw new Error(`Give a new value for ${key}.`);
    const unit = current(key)?.match(/^[\d.]+ ?([kKMGTP]i?B|B)$/)?.[1];
    if (unit && /^[\d._]+(e\d+)?$/i.test(value) && Number(value) !== 0) {
      throw new Error(`${key}: "${value}" has no unit. Write "${value} ${unit && unit !== "B" ? unit : "MiB"}", or "${value} B" if bytes are meant.`);
    }
  }

  async function runAgain() {
    const pairs = rows().map((row) => row.map((input) => input.value.trim())).filter((pair) => pair.some(Boolean));
    pairs.forEach((pair) => check(...pair));
    await selectRun((await api.post("runs", { run: run.id, set: Object.fromEntries(pairs) })).id);
  }

  const editor = form(
    { id: "editor", className: "card" }, runAgain,
    element("b", {}, "What if"), changes, format.button("+", () => addChange().focus(), { ariaLabel: "Change another parameter" }),
    element("button", { className: "primary" }, "Run again"), hint, keys,
  );
  addChange();

  /** Makes `shown` the run that changes apply to. */
  function edit(shown) {
    if (shown.id !== run?.id || shown.state !== run.state) {
      const names = new Set([...Object.keys(shown.settings), ...Object.keys(meanings)]);
      keys.replaceChildren(...[...names].map((name) => new Option(shown.settings[name] ?? "", name)));
    }
    run = shown;
    showCurrent();
  }

  return { opener, editor, edit, list, open };
}
