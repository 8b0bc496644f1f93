// Fills in the header, the verdict and the small panels.
/** @import {Link, State, Report} from "./types.js" */
import { bar, byId, bytes, count, duration, element, exact, freshContext, link, percent, row, states, update } from "./dom.js";

/** @type {(id: string, children: Node[], otherwise: string) => void} */
const show = (id, children, otherwise) => update(id, children.length ? children : [element("p.dim", otherwise)]);

/** @param {State} state */
function showHeader(state) {
  byId("world").textContent = state.world;
  const perSecond = state.report.stages.reduce((sum, stage) => sum + stage.messages_per_s, 0);
  /** @type {[label: string, value: number, isTrouble: boolean][]} */
  const totals = [
    ["messages/s", perSecond, false], ["generated", state.generated, false], ["restarts", state.restarts, true],
    ["dead letters", state.dead_letters, true], ["set aside", state.set_aside, true], ["events missed", state.dropped_events, true],
  ];
  update("totals", totals.map(([label, value, isTrouble]) =>
    element("div", element("dt", label), element(isTrouble && value ? "dd.bad" : "dd", count(value)))));
}

/** @param {Report} report */
function showVerdict({ bottleneck: { stage, reason, advice, starved }, waits }) {
  byId("verdict").classList.toggle("held", stage !== "none");
  update("bottleneck", [stage]);
  byId("starved").hidden = !starved;
  update("reason", [reason]);
  update("advice", [advice ?? ""]);
  show("waits", waits.slice(0, 3).flatMap((wait) =>
    [element("span", wait.for), bar([{ share: wait.chunks / waits[0].chunks, colour: "var(--warm)" }]), element("span", count(wait.chunks))]), "Nothing.");
}

/** @param {Report} report */
function showMessages({ messages, seconds }) {
  const total = messages.reduce((sum, m) => sum + m.total_ms, 0);
  update("window", [messages.length ? `over the last ${seconds.toFixed(0)} s. Choose a type to tail it.` : `none in the last ${seconds.toFixed(0)} s`]);
  update("messages", messages.map((m) => row(
    element("span.route", link(m.type, "tail-type"), element("span.dim", `${m.from} → ${m.to}`)), count(m.count / seconds), count(m.chunks / seconds),
    duration(m.wait_ms.p50), duration(m.wait_ms.p99), duration(m.handling_ms.p50), duration(m.handling_ms.p99), percent(m.total_ms / (total || 1)))));
}

/** @param {State} state */
function showChunks({ levels }) {
  show("levels", (levels ?? []).flatMap(({ level, states: counts }) => {
    const total = counts.reduce((a, b) => a + b);
    const parts = bar(counts.map((n, i) => ({ share: n / total, colour: states[i].colour })).reverse());
    parts.title = counts.map((n, i) => `${n} ${states[i].name}`).join("\n");
    return [element("span", `L${level}`), parts, element("span", `${count(counts[states.length - 1])} of ${count(total)}`)];
  }), "No chunk is wanted.");
  update("legend", states.map(({ name, colour }, i) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("span", swatch, `${name} ${count((levels ?? []).reduce((sum, level) => sum + level.states[i], 0))}`);
  }));
}

/** @param {State} state */
function showMemory({ memory }) {
  const largest = Math.max(...memory.map((m) => m.used_bytes));
  update("memory", memory.flatMap(({ name, used_bytes: used, limit_bytes: limit }) => [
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
  context.fillText(frames ? `up to ${duration(tallest)}; CPU green, GPU amber` : "Nothing is drawn in this run.", 8, 14);
  byId("frame-times").textContent = report.frames
    ? `${count(report.frames / report.seconds)}/s, p50 ${duration(report.frame_ms.p50)}, p99 ${duration(report.frame_ms.p99)}` : "";
  const passes = Object.entries(report.passes).filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1]).slice(0, 6);
  update("passes", passes.flatMap(([name, ms]) =>
    [element("span", name), bar([{ share: ms / report.gpu_ms.p50, colour: "var(--warm)" }]), element("span", duration(ms))]));
}

/** @param {State} state */
function showDevice({ device, recovery, notes, shading_failure: shadingFailure }) {
  const { state, phase, generation, losses, recovered, max_ms: slowest } = recovery;
  const record = losses ? `${losses} lost, ${recovered} recovered, the slowest in ${duration(slowest)}` : "never lost";
  update("device", state
    ? [element(state === "healthy" ? "strong" : "strong.bad", phase ? `${state}: ${phase}` : state), element("span.dim", ` · ${device} · generation ${generation} · ${record}`)]
    : [element("span.dim", "No device is open.")]);
  update("shading", shadingFailure ? [`Shading, last failure: ${shadingFailure}`] : []);
  show("notes", (notes ?? []).toReversed().map((note) =>
    element("li", element("span.dim", `${note.seconds.toFixed(3)} s`), element("span", `${note.track}: ${note.text}`))), "No crash or recovery so far.");
  const isLost = state === "lost" || state === "recovering";
  update("alarm", isLost ? [`The GPU is lost. ${phase ? `Recovery is at the step "${phase}".` : "Recovery waits to try again."}`] : []);
}

/** @param {State} state */
function showPeers({ players = [], workers = [] }) {
  const linkCells = (/** @type {Link} */ l) => [duration(l.round_trip_ms), bytes(l.bytes_sent), bytes(l.bytes_received)];
  update("players", players.map((p) => row(p.name, p.role, ...linkCells(p), exact(p.edits))));
  update("workers", workers.map((w) => row(w.address, count(w.chunks_per_s), ...linkCells(w), exact(w.chunks), exact(w.retried), w.problem ?? "in use")));
  for (const id of ["players", "workers"]) byId(id).closest("section")?.toggleAttribute("hidden", !byId(id).children.length);
}

/** @param {State} state */
export function showPanels(state) {
  showHeader(state);
  showVerdict(state.report);
  showMessages(state.report);
  showChunks(state);
  showMemory(state);
  showFrames(state);
  showDevice(state);
  showPeers(state);
}
