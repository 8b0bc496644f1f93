// Lists the latest messages, and opens one to show its chunks.
/** @import {State, TailLine} from "./types.js" */
import { button, duration, element, exact, input, link, onAction, row, sentence, update } from "./dom.js";
import { stageOf } from "./mailboxes.js";
import { askOfShown, Refusal, session, setPaused } from "./server.js";

/** @typedef {{actor: string, type: string, chunk: string}} Filter */

/** @type {TailLine[]} */
let lines = [];
/** The chunks of each open row, or why they cannot be had. @type {Map<number, string[]|string>} */
const opened = new Map();

/** @returns {Filter} */
export const tailFilter = () => ({ actor: input("tail-actor").value.trim(), type: input("tail-type").value.trim(), chunk: input("tail-chunk").value.trim() });

/** @param {TailLine} line */
function chunksCell({ id, chunk, chunks }) {
  if (chunks < 2) return chunk ? link(chunk, "pick") : "";
  const opener = button("button.link", "open", String(id), `${exact(chunks)} chunks ${opened.has(id) ? "▾" : "▸"}`);
  opener.setAttribute("aria-expanded", String(opened.has(id)));
  return opener;
}

/** @param {TailLine} line */
function rowsOf(line) {
  const type = ["message", "frame"].includes(line.kind) ? link(line.type, "tail-type") : element("span.bad", `${line.type} (${line.kind})`);
  const first = row(element("span.route", type, element("span.dim", line.from ? `${line.from} → ${line.to}` : line.to)),
    `${line.seconds.toFixed(4)} s`, duration(line.wait_ms), duration(line.handling_ms), chunksCell(line));
  const chunks = opened.get(line.id);
  if (!chunks) return [first];
  const list = element("div.chunks");
  if (typeof chunks === "string") list.append(chunks);
  else for (const chunk of chunks) list.append(link(chunk, "pick"));
  const second = row(list);
  second.firstElementChild?.setAttribute("colspan", "5");
  return [first, second];
}

const draw = () => update("tail", lines.flatMap(rowsOf));

onAction("open", async (id) => {
  if (!opened.delete(Number(id))) {
    setPaused(true); // The row would be gone in half a second.
    opened.set(Number(id), await askOfShown("message", { id }).catch((error) =>
      (error instanceof Refusal ? sentence(error.message) : "The run has ended, so its chunks cannot be asked for.")));
  }
  draw();
});

/**
 * @param {Filter} filter
 * @param {string[]} actors
 * @param {string[]} types
 */
function whyEmpty({ actor, type, chunk }, actors, types) {
  const among = (/** @type {string[]} */ names, /** @type {string} */ name) => names.some((known) => known.toLowerCase() === name.toLowerCase());
  if (actor && !among(actors, actor)) return `No actor is called "${actor}". There are ${[...new Set(actors.map(stageOf))].join(", ")}.`;
  if (type && !among(types, type)) return `No message so far is of the type "${type}". There have been ${types.join(", ") || "none"}.`;
  return actor || type || chunk ? "No message that the recorder still holds matches this filter." : "The recorder holds no message.";
}

/**
 * @param {TailLine[]} latest
 * @param {Filter} filter
 * @param {State} state
 */
export function showTail(latest, filter, state) {
  lines = latest;
  if (!session.moment) opened.clear();
  const actors = [...new Set(["main", ...(state.actors ?? []).flatMap((a) => [stageOf(a.name), a.name])])].sort(), types = state.types ?? [];
  update("actor-names", actors.map((name) => element("option", name)));
  update("type-names", types.map((name) => element("option", name)));
  update("tail-note", lines.length ? [] : [whyEmpty(filter, actors, types)]);
  draw();
}

/**
 * @param {string} reason
 * @param {boolean} isRefused The rows are kept if the program is merely gone.
 */
export function showTailError(reason, isRefused) {
  update("tail-note", [reason]);
  if (isRefused) lines = [];
  draw();
}
