// Fills in the page's tables, bars and logs.
/** @import {Link, State, Report, Story, TailLine} from "./types.js" */
import { bar, byId, bytes, count, duration, element, freshContext, link, states } from "./dom.js";

/** @param {...(Node|string)} cells */
const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));

/** @type {(seconds: number, text: string, aside: string) => HTMLElement} */
const logLine = (seconds, text, aside) => element("li", element("span.dim", `${seconds.toFixed(3)} s`), element("span", text), element("span.dim", aside));

/** @type {(id: string, children: Node[], otherwise: string) => void} */
const show = (id, children, otherwise) => byId(id).replaceChildren(...(children.length ? children : [element("p.dim", otherwise)]));

/** @param {State} state */
function showHeader(state) {
  byId("world").textContent = state.world;
  byId("phase").textContent = state.phase;
  const perSecond = state.report.stages.reduce((sum, stage) => sum + stage.messages_per_s, 0);
  /** @type {[label: string, value: number, isTrouble: boolean][]} */
  const totals = [
    ["messages/s", perSecond, false], ["generated", state.generated, false], ["restarts", state.restarts, true],
    ["dead letters", state.dead_letters, true], ["set aside", state.set_aside, true], ["events missed", state.dropped_events, true],
  ];
  byId("totals").replaceChildren(...totals.map(([label, value, isTrouble]) =>
    element("div", element("dt", label), element(isTrouble && value ? "dd.bad" : "dd", count(value)))));
  const { stage, reason, advice } = state.report.bottleneck;
  byId("verdict").classList.toggle("held", stage !== "none");
  byId("bottleneck").textContent = stage;
  byId("reason").textContent = reason;
  byId("advice").textContent = advice ?? "";
}

/** @param {Report} report */
function showMessages({ messages, seconds, stages }) {
  const total = messages.reduce((sum, m) => sum + m.total_ms, 0);
  byId("window").textContent = `over the last ${seconds.toFixed(0)} s`;
  byId("messages").replaceChildren(...messages.map((m) => row(
    link(m.type, "tail-type"), element("span.dim", `${m.from} → ${m.to}`), count(m.count / seconds), count(m.chunks / seconds),
    duration(m.wait_ms.p50), duration(m.wait_ms.p99), duration(m.handling_ms.p50), duration(m.handling_ms.p99),
    bar([{ share: m.total_ms / total, colour: "var(--link)" }]))));
  suggest("actor-names", stages.map((s) => s.name));
  suggest("type-names", messages.map((m) => m.type));
}

/**
 * Only adds to a list of suggestions, as rebuilding one would close it.
 * @param {string} id
 * @param {string[]} names
 */
function suggest(id, names) {
  const known = new Set([...byId(id).children].map((option) => option.textContent));
  byId(id).append(...[...new Set(names)].filter((name) => !known.has(name)).map((name) => element("option", name)));
}

/** @param {State} state */
function showChunks({ levels }) {
  show("levels", (levels ?? []).flatMap(({ level, states: counts }) => {
    const total = counts.reduce((a, b) => a + b);
    const parts = bar(counts.map((n, i) => ({ share: n / total, colour: states[i].colour })).reverse());
    parts.title = counts.map((n, i) => `${n} ${states[i].name}`).join("\n");
    return [element("span", `L${level}`), parts, element("span", `${count(counts[states.length - 1])} of ${count(total)}`)];
  }), "No chunk is wanted.");
  byId("legend").replaceChildren(...states.map(({ name, colour }, i) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("span", swatch, `${name} ${count((levels ?? []).reduce((sum, level) => sum + level.states[i], 0))}`);
  }));
}

/** @param {State} state */
function showMemory({ memory }) {
  const largest = Math.max(...memory.map((m) => m.used_bytes));
  byId("memory").replaceChildren(...memory.flatMap(({ name, used_bytes: used, limit_bytes: limit }) => [
    element("span", name), bar([{ share: used / (limit || largest), colour: limit ? "var(--calm)" : "#56657a" }]),
    element("span", limit ? `${bytes(used)} of ${bytes(limit)}` : bytes(used)),
  ]));
}

/** @param {State} state */
function showFrames({ frame_ms: frames, gpu_ms: gpu, report }) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("frames"));
  const context = freshContext(canvas), width = canvas.clientWidth, height = canvas.clientHeight, slots = Math.max(frames?.length ?? 0, 30);
  const tallest = Math.max(1, ...(frames ?? []), ...(gpu ?? []));
  for (const [times, colour] of /** @type {const} */ ([[frames, "#56c2a6"], [gpu, "#f2b04e"]])) {
    context.beginPath();
    times?.forEach((ms, i) => context.lineTo(width * (1 - (times.length - 1 - i) / slots), height - 2 - (height - 20) * ms / tallest));
    context.strokeStyle = colour;
    context.stroke();
  }
  context.fillStyle = "#8a9aac";
  context.fillText(frames ? `up to ${duration(tallest)}; main thread green, GPU amber` : "Nothing is drawn in this run.", 8, 14);
  byId("frame-times").textContent = report.frames
    ? `${count(report.frames / report.seconds)}/s, p50 ${duration(report.frame_ms.p50)}, p99 ${duration(report.frame_ms.p99)}` : "";
  const passes = Object.entries(report.passes).filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1]).slice(0, 6);
  byId("passes").replaceChildren(...passes.flatMap(([name, ms]) =>
    [element("span", name), bar([{ share: ms / report.gpu_ms.p50, colour: "var(--warm)" }]), element("span", duration(ms))]));
}

/** @param {State} state */
function showDevice({ device, recovery, notes }) {
  const { state, phase, generation, losses, recovered, max_ms: slowest } = recovery;
  const record = losses ? `${losses} lost, ${recovered} recovered, the slowest in ${duration(slowest)}` : "never lost";
  byId("device").replaceChildren(...(state
    ? [element(state === "healthy" ? "strong" : "strong.bad", phase ? `${state}: ${phase}` : state), element("span.dim", ` · ${device} · generation ${generation} · ${record}`)]
    : [element("span.dim", "No device is open.")]));
  show("notes", (notes ?? []).toReversed().map((note) => logLine(note.seconds, `${note.track}: ${note.text}`, "")), "No crash or recovery so far.");
}

/** @param {State} state */
function showPeers({ players = [], workers = [] }) {
  const linkCells = (/** @type {Link} */ l) => [duration(l.round_trip_ms), bytes(l.bytes_sent), bytes(l.bytes_received)];
  byId("players").replaceChildren(...players.map((p) => row(p.name, p.role, ...linkCells(p), count(p.edits))));
  byId("workers").replaceChildren(...workers.map((w) => row(w.address, count(w.chunks_per_s), ...linkCells(w), count(w.chunks), count(w.retried))));
  for (const id of ["players", "workers"]) byId(id).closest("section")?.toggleAttribute("hidden", !byId(id).children.length);
}

/** @param {State} state */
export function showPanels(state) {
  showPeers(state);
  showHeader(state);
  showMessages(state.report);
  showChunks(state);
  showMemory(state);
  showFrames(state);
  showDevice(state);
}

/** @param {Story} story */
export function showStory({ chunk, state, why, mesh_bytes: meshBytes, history }) {
  const sentences = (why ?? []).map((reason) => `${reason[0].toUpperCase()}${reason.slice(1)}.`);
  byId("why").className = "";
  byId("why").replaceChildren(link(chunk, "tail-chunk"), " is ", element("strong", state), meshBytes ? `, with ${bytes(meshBytes)} of quads. ` : ". ", sentences.join(" "));
  byId("history").replaceChildren(...history.map((step) => logLine(step.seconds, step.event, step.state)));
}

/** @param {TailLine[]} lines */
export function showTail(lines) {
  byId("tail").replaceChildren(...lines.map((line) => row(
    ["message", "frame"].includes(line.kind) ? link(line.type, "tail-type") : element("span.bad", `${line.type} (${line.kind})`),
    element("span.dim", line.from ? `${line.from} → ${line.to}` : line.to), `${line.seconds.toFixed(4)} s`,
    duration(line.wait_ms), duration(line.handling_ms), line.chunks ? count(line.chunks) : "", link(line.chunk, "pick"))));
}
