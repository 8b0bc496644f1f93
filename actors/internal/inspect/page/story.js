// Says why a chunk is or is not on screen, and draws its journey as a timeline.
/** @import {Journey, Leg, Story} from "./types.js" */
import { bar, bytes, duration, element, link, update } from "./dom.js";

const colours = { queue: "var(--warm)", mailbox: "var(--hot)", work: "var(--calm)" };

/** The last whole journey, which outlasts the recorder's memory of it. @type {?{chunk: string, journey: Journey}} */
let kept = null;

/** @type {(leg: Leg, totalMS: number) => HTMLElement} */
function legRow({ name, actor, queued_for: queuedFor, start_ms: start, queue_ms: queue, mailbox_ms: mailbox, work_ms: work }, totalMS) {
  /** @type {[ms: number, words: string][]} */
  const parts = [[queue, queuedFor ? `for ${queuedFor}` : "waiting"], [mailbox, "in the mailbox"], [work, "of work"]];
  const [longest, words] = parts.toSorted((a, b) => b[0] - a[0])[0];
  const times = bar([
    { share: start / totalMS, colour: "transparent" },
    ...Object.values(colours).map((colour, i) => ({ share: parts[i][0] / totalMS, colour })),
  ]);
  const item = element("li", element("span", name, " ", element("span.dim", actor)), times, element("span.dim", longest ? `${duration(longest)} ${words}` : ""));
  item.title = parts.filter(([ms]) => ms).map(([ms, what]) => `${duration(ms)} ${what}`).join(", then ");
  return item;
}

/** @param {Journey} journey */
function showJourney({ whole, legs }, isKept = false) {
  const totalMS = Math.max(...legs.map((leg) => leg.start_ms + leg.queue_ms + leg.mailbox_ms + leg.work_ms), 0.001);
  const keys = Object.entries(colours).map(([name, colour]) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("span", swatch, name);
  });
  const title = whole ? `Its journey${isKept ? ", as last seen" : ""}: ${duration(totalMS)}` : "The recorder no longer holds its first messages, so this is in outline";
  update("journey-title", legs.length ? [element("strong", title), ...keys] : ["The recorder holds no message about it."]);
  update("journey", legs.map((leg) => legRow(leg, totalMS)));
}

/** @param {?Story} story */
export function showStory(story) {
  if (!story) return showInstead(element("span.dim", "Paste a position, or pick a chunk on the map or in the tail."));
  const { chunk, answer, mesh_bytes: meshBytes, journey } = story;
  update("why", [
    ...answer.map((phrase) => (phrase.chunk ? link(phrase.text, "pick", phrase.chunk) : phrase.text)),
    meshBytes ? ` Its chunk has ${bytes(meshBytes)} of quads. ` : " ", link("Tail its messages", "tail-chunk", chunk),
  ]);
  if (journey.whole) kept = { chunk, journey };
  if (kept?.chunk === chunk) showJourney(kept.journey, !journey.whole);
  else showJourney(journey);
}

/** @param {HTMLElement} text */
function showInstead(text) {
  update("why", [text]);
  update("journey-title", []);
  update("journey", []);
}

/** @param {string} reason */
export const showStoryError = (reason) => showInstead(element("span.warn", reason));
