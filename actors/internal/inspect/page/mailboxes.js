// Charts the depth of mailboxes over time.
/** @import {Actor, State} from "./types.js" */
import { element, exact, link, percent, row, shape, update } from "./dom.js";

/** The name that a pool's actors share, as trace.StageOf gives it. @param {string} actor */
export const stageOf = (actor) => actor.replace(/-\d+(@\d+)?$/, "$1");

/**
 * Draws depths on a log scale, so that one burst does not flatten the rest. It reaches at least 8, so that a lone message looks small.
 * @param {number[]} depths
 */
export function depthChart(depths) {
  const top = Math.log1p(Math.max(...depths, 8));
  const outline = depths.map((depth, i) => `V${(top - Math.log1p(depth)).toFixed(2)}H${i + 1}`).join("");
  return shape("svg", { class: "depths", viewBox: `0 0 ${depths.length} ${top}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    shape("path", { d: `M0 ${top}${outline}V${top}z` }));
}

/** @param {Actor} actor */
function creditRows({ credits = [] }) {
  if (credits.length < 2) return [];
  return credits.filter((credit) => credit.max_depth).map(({ name, max_depth: deepest, bound }) =>
    row("", element("span.dim", `of which ${name}`), "", "", element(deepest > bound ? "span.bad" : "span.dim", exact(deepest)), element("span.dim", exact(bound)), ""));
}

/**
 * @param {Actor[]} actors
 * @param {State} state
 */
export function showMailboxes(actors, { mailboxes, step_seconds: stepSeconds }) {
  const steps = Object.values(mailboxes)[0]?.depths.length ?? 0;
  update("chart-title", [steps ? `Depth over the last ${steps * stepSeconds} s, log scale` : ""]);
  update("mailboxes", actors.flatMap((actor) => {
    const { depths, peak, busy } = mailboxes[actor.name];
    const name = element("span", link(actor.name, "tail-actor"), element("span.bad", actor.restarts ? ` restarted ×${actor.restarts}` : ""));
    const deepest = element(actor.max_depth > actor.bound ? "span.bad" : "span", exact(actor.max_depth));
    return [row(name, depthChart(depths), exact(actor.depth), exact(peak), deepest, exact(actor.bound), percent(busy)), ...creditRows(actor)];
  }));
}
