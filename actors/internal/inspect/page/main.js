// Polls the server, and hands what it says to the panels.
/** @import {State} from "./types.js" */
import { byId, input } from "./dom.js";
import { drawGraph } from "./graph.js";
import { showMap } from "./map.js";
import { showPanels, showStory, showTail } from "./panels.js";

let paused = false;
/** @type {?number[]} */
let eye = null;

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
async function get(route, query = {}) {
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Repeats a refresh, and brings it forward when one of the fields changes.
 * Only one runs at a time, so an old answer never replaces a newer one.
 * @param {number} intervalMS
 * @param {string[]} fields
 * @param {() => Promise<void>} refresh
 * @param {(error: Error) => void} onError
 */
async function poll(intervalMS, fields, refresh, onError) {
  let asked = true, wake = () => {};
  for (const field of fields) input(field).addEventListener("input", () => { asked = true; wake(); });
  for (;;) {
    if (asked || !paused && !document.hidden) {
      asked = false;
      await refresh().catch(onError);
    }
    if (!asked) await new Promise((resolve) => { wake = () => resolve(null); setTimeout(resolve, intervalMS); });
  }
}

poll(500, [], async () => {
  /** @type {State} */
  const state = await get("state");
  eye = state.eye;
  document.body.classList.remove("gone");
  showPanels(state);
  drawGraph(state);
}, () => {
  document.body.classList.add("gone");
  byId("phase").textContent = "disconnected";
});

poll(1000, [], async () => showMap(await get("map"), eye), () => showMap([], null));

poll(500, ["pick"], async () => {
  if (input("pick").value.trim()) showStory(await get("chunk", { chunk: input("pick").value }));
}, (error) => {
  byId("why").textContent = error.message;
  byId("history").replaceChildren();
});

poll(500, ["tail-actor", "tail-type", "tail-chunk"], async () => {
  showTail(await get("tail", { actor: input("tail-actor").value, type: input("tail-type").value, chunk: input("tail-chunk").value }));
  byId("tail-error").textContent = "";
}, (error) => { byId("tail-error").textContent = error.message; });

byId("pause").addEventListener("click", () => {
  paused = !paused;
  byId("pause").setAttribute("aria-pressed", String(paused));
});

// The token is in a cookie by now, and should not stay in the address bar.
history.replaceState(null, "", location.pathname);
