// Draws the actors, a box for each stage, with arrows as thick as their traffic.
/** @import {State, Stage, Actor} from "./types.js" */
import { byId, count, fill, heat } from "./dom.js";

const boxWidth = 152, boxHeight = 62, columnPitch = 212, rowPitch = 126, columns = 5, margin = 4;

/** The column and row of each stage, so that no arrow crosses a box. @type {Record<string, number[]>} */
const places = {
  generate: [0, 0], mesh: [1, 0], upload: [2, 0], render: [3, 0], surveyor: [4, 0],
  client: [0, 1], coordinator: [1.3, 1], streamer: [2.85, 1], main: [4, 1],
  reader: [0, 1.65], spiller: [0, 2.25], cache: [1.3, 2], editor: [2.85, 2], writer: [4, 2],
  import: [0, 0], importer: [1.5, 1], "import-writer": [3, 0],
};
/** These carry the inspector's own questions. */
const hidden = new Set(["questions"]);

/** @typedef {{x: number, y: number}} Point */

/**
 * @param {string} tag
 * @param {Record<string, string|number>} attributes
 * @param {...(Node|string)} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Gives each stage its centre. One with no place of its own goes below.
 * @param {string[]} names
 */
function layOut(names) {
  let strays = 0;
  const cells = names.map((name) => places[name] ?? [strays % columns, 3 + Math.floor(strays++ / columns)]);
  const centres = new Map(names.map((name, i) => [name, {
    x: margin + boxWidth / 2 + cells[i][0] * columnPitch,
    y: margin + boxHeight / 2 + cells[i][1] * rowPitch,
  }]));
  return { centres, height: 2 * margin + boxHeight + Math.max(0, ...cells.map(([, row]) => row)) * rowPitch };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} perSecond
 */
function arrow(from, to, perSecond) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const dx = (to.x - from.x) / length, dy = (to.y - from.y) / length;
  const clear = Math.min((boxWidth / 2 + 5) / Math.abs(dx), (boxHeight / 2 + 8) / Math.abs(dy));
  /** Each direction keeps to its own side of the line. @type {(along: number, aside: number) => number[]} */
  const at = (along, aside) => [from.x + dx * along - dy * aside, from.y + dy * along + dx * aside];
  const tip = length - clear, lane = 6;
  const [x, y] = at(length / 2, lane + 6 + 10 * Math.abs(dy));
  return {
    line: shape("g", {},
      shape("path", { class: "edge", d: `M${at(clear, lane)}L${at(tip - 7, lane)}`, "stroke-width": 0.7 + 0.75 * Math.log10(1 + perSecond) }),
      shape("path", { class: "arrow", d: `M${at(tip, lane)}L${at(tip - 9, lane + 4.5)}L${at(tip - 9, lane - 4.5)}z` })),
    label: shape("text", { class: "rate", x, y: y + 3.5 }, count(perSecond)),
  };
}

/**
 * @param {Stage} stage
 * @param {Actor[]} members
 */
function gauges(stage, members) {
  const sum = (/** @type {(a: Actor) => number} */ of) => members.reduce((total, actor) => total + of(actor), 0);
  const depth = sum((a) => a.depth), bound = sum((a) => a.bound), restarts = sum((a) => a.restarts);
  const meter = shape("rect", { x: 10, y: 29, height: 5, rx: 2.5, width: Math.max((boxWidth - 20) * stage.busy, 2) });
  meter.style.fill = heat(stage.busy);
  return [
    shape("text", { class: "end", x: boxWidth - 10, y: 20 }, `${Math.round(100 * stage.busy)}%`),
    shape("rect", { class: "trough", x: 10, y: 29, height: 5, rx: 2.5, width: boxWidth - 20 }), meter,
    shape("text", { class: "minor", x: 10, y: 51 }, `${count(depth)} of ${count(bound)}`),
    shape("text", { class: "minor end", x: boxWidth - 10, y: 51 }, `${restarts ? `↻${restarts} ` : ""}${count(stage.messages_per_s)}/s`),
    shape("title", {}, members.map((a) => `${a.name}: ${a.depth} waiting, at most ${a.max_depth} of ${a.bound}; ${a.restarts} restarts`).join("\n")),
  ];
}

/**
 * @param {string} name
 * @param {Point} centre
 * @param {State} state
 */
function box(name, centre, state) {
  const stage = state.report.stages.find((s) => s.name === name);
  const members = (state.actors ?? []).filter((a) => a.name.replace(/-\d+$/, "") === name);
  const mood = state.report.bottleneck.stage === name ? "held" : stage && !stage.messages_per_s && !stage.busy ? "quiet" : "";
  const node = shape("g", { class: `node ${mood}`, "data-stage": name, transform: `translate(${centre.x - boxWidth / 2} ${centre.y - boxHeight / 2})` },
    shape("rect", { class: "box", width: boxWidth, height: boxHeight, rx: 8 }),
    shape("text", { class: "title", x: 10, y: 20 }, members.length > 1 ? `${name} ×${members.length}` : name),
    ...(stage ? gauges(stage, members) : [shape("text", { class: "minor", x: 10, y: 44 }, "not an actor")]));
  node.addEventListener("pointerdown", () => fill("tail-actor", name));
  return node;
}

/** @param {State} state */
export function drawGraph(state) {
  const { stages, messages, seconds } = state.report;
  const names = [...new Set([...stages.map((s) => s.name), ...messages.map((m) => m.from)])].filter((name) => !hidden.has(name)).sort();
  const { centres, height } = layOut(names);
  const arrows = [];
  for (const [from, start] of centres) {
    for (const [to, end] of centres) {
      const total = messages.reduce((sum, m) => sum + (m.from === from && m.to === to ? m.count : 0), 0);
      if (total > 0 && from !== to) arrows.push(arrow(start, end, total / seconds));
    }
  }
  const graph = byId("graph");
  graph.setAttribute("viewBox", `0 0 ${2 * margin + boxWidth + (columns - 1) * columnPitch} ${height}`);
  graph.replaceChildren(...arrows.map((a) => a.line), ...arrows.map((a) => a.label), ...[...centres].map(([name, centre]) => box(name, centre, state)));
}
