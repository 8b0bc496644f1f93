// Draws the actors, a box for each stage, with arrows as thick as their traffic.
/** @import {State, Actor} from "./types.js" */
import { bar, button, byId, count, element, exact, heat, onAction, percent, shape, update } from "./dom.js";
import { depthChart, showMailboxes, stageOf } from "./mailboxes.js";
import { session } from "./server.js";

const boxHeight = 90, rowPitch = 132, wideFrom = 900;

/** @typedef {{columns: number, gap: number, places: Record<string, number[]>}} Layout Each stage's column and row, so that arrows miss the boxes. */
/** @type {Layout} */
const wide = { columns: 5, gap: 62, places: {
  generate: [0, 0], mesh: [1, 0], upload: [2, 0], render: [3, 0], "map-reader": [4, 0],
  client: [0, 1], coordinator: [1.3, 1], streamer: [2.85, 1], main: [4, 1],
  reader: [0, 2], cache: [1.3, 2], editor: [2.85, 2], writer: [4, 2], "cache-writer": [1.3, 3],
  import: [0, 4], importer: [1.5, 4], "import-writer": [3, 4],
} };
/** @type {Layout} */
const narrow = { columns: 3, gap: 50, places: {
  generate: [0, 0], mesh: [1, 0], upload: [2, 0], client: [0, 1], coordinator: [1, 1], render: [2, 1],
  reader: [0, 2], cache: [1, 2], streamer: [2, 2], "cache-writer": [0, 3], editor: [1, 3], main: [2, 3],
  "map-reader": [0, 4], writer: [1, 4], import: [0, 5], importer: [1, 5], "import-writer": [2, 5],
} };

/** The stage whose mailboxes are listed, and the viewer that is drawn: "" for the first, "@2" for the next. */
const chosen = { stage: "", viewer: "" };
/** A box stays once it has been drawn, so that the others do not move about. @type {Set<string>} */
const senders = new Set();

/** @typedef {{x: number, y: number}} Point */

/** @type {(name: string) => string} */
const viewerOf = (name) => name.match(/@\d+$/)?.[0] ?? "";
/** @type {(name: string) => string} */
const kindOf = (name) => name.replace(/@\d+$/, "");

/**
 * Gives each stage its centre. Empty rows are left out, and a stage with no place of its own goes below.
 * @param {string[]} names
 * @param {number} width
 */
function layOut(names, width) {
  const { columns, gap, places } = width >= wideFrom ? wide : narrow;
  const columnGap = Math.min(gap, width / 11), boxWidth = (width - (columns - 1) * columnGap) / columns;
  let strays = 0;
  const cells = names.map((name) => places[kindOf(name)] ?? [strays % columns, 10 + Math.floor(strays++ / columns)]);
  const rows = [...new Set(cells.map(([, row]) => row))].sort((a, b) => a - b);
  const centres = new Map(names.map((name, i) => [name, {
    x: boxWidth / 2 + cells[i][0] * (boxWidth + columnGap), y: boxHeight / 2 + rows.indexOf(cells[i][1]) * rowPitch,
  }]));
  return { centres, boxWidth, height: Math.max(0, boxHeight + (rows.length - 1) * rowPitch) };
}

/** @type {(from: Point, to: Point, perSecond: number, boxWidth: number) => {line: Element, label: Element}} */
function arrow(from, to, perSecond, boxWidth) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const dx = (to.x - from.x) / length, dy = (to.y - from.y) / length;
  const clear = Math.min((boxWidth / 2 + 4) / Math.abs(dx), (boxHeight / 2 + 4) / Math.abs(dy));
  /** Each direction keeps to its own side of the line. @type {(along: number, aside: number) => number[]} */
  const at = (along, aside) => [from.x + dx * along - dy * aside, from.y + dy * along + dx * aside];
  const tip = length - clear, lane = 5;
  const [x, y] = at(length / 2, lane + 9 + 13 * dy * dy);
  return {
    line: shape("g", {},
      shape("path", { class: "edge", d: `M${at(clear, lane)}L${at(tip - 7, lane)}`, "stroke-width": 0.7 + 0.75 * Math.log10(1 + perSecond) }),
      shape("path", { class: "arrow", d: `M${at(tip, lane)}L${at(tip - 9, lane + 4.5)}L${at(tip - 9, lane - 4.5)}z` })),
    label: shape("text", { class: "rate", x, y: y + 4 }, count(perSecond)),
  };
}

/** @type {(name: string, members: Actor[], state: State) => HTMLElement} */
function box(name, members, { report, mailboxes }) {
  const stage = report.stages.find((s) => s.name === name);
  if (!stage || !members.length) return element("div.node", element("span.line", element("strong", name)), element("span.dim", "sends, but has no mailbox"));
  const histories = members.map((actor) => mailboxes[actor.name].depths);
  const depths = histories[0].map((_, i) => Math.max(...histories.map((history) => history[i])));
  const restarts = members.reduce((sum, actor) => sum + actor.restarts, 0), waiting = Math.max(...members.map((actor) => actor.depth));
  const title = name.replace(/^worker /, "");
  const node = button(`button.node.${report.bottleneck.stage === name ? "held" : ""}`, "stage", name,
    element("span.line", element("strong", members.length > 1 ? `${title} ×${members.length}` : title),
      restarts ? element("span.bad", `↻${restarts}`) : element("span.dim", `${count(stage.messages_per_s)}/s`)),
    element("span.line", element("span.dim", "busy"), bar([{ share: stage.busy, colour: heat(stage.busy) }]), element("span", percent(stage.busy))),
    depthChart(depths),
    element("span.line", element("span.dim", `depth ${count(waiting)}`), element("span.peak", `peak ${exact(Math.max(...depths))}`)));
  node.setAttribute("aria-pressed", String(name === chosen.stage));
  return node;
}

/**
 * Returns the stages of the chosen viewer and those that all share, and offers the other viewers.
 * @param {string[]} names
 */
function ofChosenViewer(names) {
  const viewers = [...new Set(names.map(viewerOf))].sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)));
  if (!viewers.includes(chosen.viewer)) chosen.viewer = viewers[0] ?? "";
  update("viewers", viewers.length < 2 ? [] : viewers.map((viewer) => {
    const choice = button("button", "viewer", viewer, `viewer ${viewer.slice(1) || 1}`);
    choice.setAttribute("aria-pressed", String(viewer === chosen.viewer));
    return choice;
  }));
  return names.filter((name) => viewerOf(name) === chosen.viewer || !viewerOf(name) && !names.includes(name + chosen.viewer));
}

/** @param {State} state */
export function drawGraph(state) {
  const { messages, seconds } = state.report;
  const stages = Map.groupBy((state.actors ?? []).filter((actor) => kindOf(actor.name) !== "questions"), (actor) => stageOf(actor.name));
  // The pool's are only reminders of the time, and news that the table of workers shows.
  for (const { from } of messages) if (from !== "pool") senders.add(from);
  const all = ofChosenViewer([...new Set([...stages.keys(), ...[...senders].filter((name) => stages.size && (name === "main" && state.eye || messages.some((m) => m.from === name)))])]);
  const deepest = (/** @type {string} */ name) => Math.max(0, ...(stages.get(name) ?? []).map((actor) => actor.max_depth));
  const names = all.filter((name) => deepest(name) || senders.has(name)), unused = all.filter((name) => !names.includes(name));
  if (!stages.has(chosen.stage) || !names.includes(chosen.stage)) chosen.stage = names.filter(deepest).sort((a, b) => deepest(b) - deepest(a))[0] ?? "";

  const { centres, boxWidth, height } = layOut(names, byId("graph").clientWidth);
  const arrows = [];
  for (const [from, start] of centres) {
    for (const [to, end] of centres) {
      const total = messages.reduce((sum, m) => sum + (m.from === from && m.to === to ? m.count : 0), 0);
      if (total > 0 && from !== to) arrows.push(arrow(start, end, total / seconds, boxWidth));
    }
  }
  // In reading order, which is also the keyboard's.
  const boxes = [...centres].sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([name, { x, y }]) => {
    const node = box(name, stages.get(name) ?? [], state);
    Object.assign(node.style, { left: `${x - boxWidth / 2}px`, top: `${y - boxHeight / 2}px`, width: `${boxWidth}px`, height: `${boxHeight}px` });
    return node;
  });
  update("graph", [shape("svg", { class: "arrows", height, "aria-hidden": "true" }, ...arrows.map((a) => a.line), ...arrows.map((a) => a.label)), ...boxes]);
  update("unused", [!stages.size ? "No actor is running." : unused.length ? `No message so far for ${unused.sort().join(", ")}.` : ""]);
  showMailboxes(stages.get(chosen.stage) ?? [], state);
}

for (const part of /** @type {const} */ (["stage", "viewer"])) {
  onAction(part, (value) => {
    chosen[part] = value;
    if (session.state) drawGraph(session.state);
    if (part === "stage") byId("mailboxes").closest("div")?.scrollIntoView({ block: "nearest" });
  });
}
