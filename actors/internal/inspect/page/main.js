// Polls the server, and hands what it says to the panels.
/** @import {State} from "./types.js" */
import { byId, input, sentence, update } from "./dom.js";
import { drawGraph } from "./graph.js";
import { redrawMap, showMap } from "./map.js";
import { showPanels } from "./panels.js";
import { ask, askOfShown, Refusal, session, setPaused, showStatus } from "./server.js";
import { showStory, showStoryError } from "./story.js";
import { showTail, showTailError, tailFilter } from "./tail.js";

/** A refresh between the press of a button and its release could put another in its place. */
const isLive = () => !session.moment && !session.ending && !document.querySelector("main :is(tbody, #graph):active");

/** @param {Error} error */
const reasonOf = (error) => (error instanceof Refusal ? sentence(error.message) : "The run has ended, so this cannot be asked. What is shown is from before.");

/**
 * Repeats a refresh, and brings it forward when one of the fields changes.
 * Only one runs at a time, so an old answer never replaces a newer one.
 * @param {number} intervalMS
 * @param {string[]} fields
 * @param {(typed: boolean) => Promise<void>} refresh
 */
async function poll(intervalMS, fields, refresh) {
  let typed = false, wake = () => {};
  for (const field of fields) input(field).addEventListener("input", () => { typed = true; wake(); });
  for (let first = true; ; first = false) {
    const wasTyped = typed;
    typed = false;
    if (first || wasTyped || !document.hidden) await refresh(wasTyped).catch(reportError);
    if (!typed) await new Promise((resolve) => { wake = () => resolve(null); setTimeout(resolve, intervalMS); });
  }
}

function draw() {
  if (!session.state) return;
  showPanels(session.state);
  drawGraph(session.state);
}

/** Even a paused page asks, so that it can tell when the run ends. @returns {Promise<?State>} */
async function askState() {
  try {
    /** @type {State} */
    const state = await ask("state");
    session.ending = !state.actors && session.state?.actors ? "The world has closed." : "";
    return state;
  } catch (error) {
    session.ending = error instanceof Refusal ? sentence(error.message) : "The run has ended.";
    return null;
  }
}

/** @param {State} state */
async function askTail(state) {
  const filter = tailFilter();
  try {
    const lines = await askOfShown("tail", { ...filter, before: String(state.events) });
    return () => showTail(lines, filter, state);
  } catch (error) {
    return () => showTailError(reasonOf(/** @type {Error} */ (error)), error instanceof Refusal);
  }
}

poll(500, ["tail-actor", "tail-type", "tail-chunk"], async (typed) => {
  session.askedAt = performance.now();
  const state = await askState();
  const showLines = state && isLive() ? await askTail(state) : null;
  // The page may have been paused while the answers were on their way.
  if (showLines && isLive()) {
    session.state = state;
    draw();
    showLines();
  } else if (typed && session.state) {
    (await askTail(session.state))();
  }
  session.askedAt = 0;
  showStatus();
});

poll(1000, [], async () => {
  if (!isLive()) return;
  try {
    const columns = await ask("map");
    if (!isLive()) return;
    showMap(columns, session.state?.eye ?? null);
    update("map-note", []);
  } catch (error) {
    if (isLive() && error instanceof Refusal) update("map-note", [`Not up to date. ${reasonOf(error)}`]);
  }
});

poll(500, ["pick"], async (typed) => {
  const chunk = input("pick").value.trim();
  if (!chunk) return showStory(null);
  if (!typed && !isLive()) return;
  try {
    const story = await askOfShown("chunk", { chunk });
    if (typed || isLive()) showStory(story);
  } catch (error) {
    if (typed || isLive() && error instanceof Refusal) showStoryError(reasonOf(/** @type {Error} */ (error)));
  }
});

setInterval(showStatus, 500);
addEventListener("resize", () => { draw(); redrawMap(); });
byId("pause").addEventListener("click", () => setPaused(!session.moment));

// The token is in a cookie by now, and should not stay in the address bar.
history.replaceState(null, "", location.pathname);
