// Asks the program questions, and keeps track of whether the page shows the present.
/** @import {State} from "./types.js" */
import { byId, update } from "./dom.js";

/** An answer that takes longer than this is worth a word. */
const patienceMS = 2000;

export const session = {
  /** What the panels show. @type {?State} */
  state: null,
  /** While paused, the name of the server's copy of the moment. @type {?Promise<string>} */
  moment: null,
  /** Why there is nothing newer to show, if there is not. */
  ending: "",
  /** When the question that is still open was asked, or zero. */
  askedAt: 0,
};

/** A question that the program answered with a reason why not. */
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
export async function ask(route, query = {}, method = "GET") {
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`, { method });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/**
 * Asks about the moment that the page shows.
 * @param {string} route
 * @param {Record<string, string>} query
 */
export async function askOfShown(route, query) {
  const { moment, state } = session;
  return ask(route, moment ? { ...query, moment: await moment, before: String(state?.events ?? 0) } : query);
}

/** @param {boolean} paused */
export function setPaused(paused) {
  if (paused === Boolean(session.moment)) return;
  session.moment = paused ? ask("moment", {}, "POST") : null;
  session.moment?.catch(() => {}); // Whoever asks about the moment hears of the failure.
  byId("pause").setAttribute("aria-pressed", String(paused));
  byId("pause").textContent = paused ? "Resume" : "Pause";
  showStatus();
}

export function showStatus() {
  const { state, moment, ending, askedAt } = session;
  const silentMS = askedAt && performance.now() - askedAt;
  const shown = state ? `Every panel shows the moment ${state.seconds.toFixed(1)} s into the run.` : "";
  let status = state?.phase ?? "connecting", notice = "";
  if (ending) [status, notice] = ["ended", `${ending} ${shown}`];
  else if (silentMS > patienceMS) [status, notice] = [`no answer for ${Math.floor(silentMS / 1000)} s`, `The program is frozen, or cannot be reached. ${shown}`];
  else if (moment) [status, notice] = ["paused", `The program goes on. ${shown}`];
  update("phase", [moment && status !== "paused" ? `paused, ${status}` : status]);
  update("notice", notice ? [notice] : []);
  document.body.classList.toggle("stale", Boolean(notice));
}
