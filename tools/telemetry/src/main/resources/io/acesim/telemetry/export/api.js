/** Calls the server, and shows its refusals. */
const api = (() => {
  "use strict";
  const problem = acesim.element("p", { id: "problem", role: "alert", hidden: true, title: "Click to dismiss", onclick: () => (problem.hidden = true) });
  document.body.append(problem);

  const STALE = "This page's token is no longer valid: the server was started again. Open the address that it printed.";

  async function call(method, path, body) {
    const reply = await fetch(`api/${path}`, { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) });
    if (reply.status === 401) throw new Error(STALE);
    const answer = await reply.json();
    if (!reply.ok) throw new Error(answer.error);
    return answer;
  }

  /** Does what the reader asked for, and says why if it cannot be done. */
  async function attempt(action) {
    problem.hidden = true;
    try {
      await action();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: error.message });
    }
  }

  /**
   * Wraps `load` so that one call goes on at a time, and calls meanwhile come down to one more.
   * A failure is left to the next snapshot: the run may have gone, or the server.
   */
  function coalesced(load) {
    let [busy, again] = [false, false];
    return async () => {
      again = true;
      if (busy) return;
      for (busy = true; again; ) {
        again = false;
        await load().catch((error) => console.warn(error));
      }
      busy = false;
    };
  }

  return {
    get: (path) => call("GET", path),
    post: (path, body = {}) => call("POST", path, body),
    remove: (path) => call("DELETE", path),
    attempt,
    coalesced,
    STALE,
  };
})();
