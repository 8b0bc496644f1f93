// Builds elements and formats figures. Text only ever enters the page as text nodes.

/** A chunk's states, in the order of messages.State. */
export const states = [
  { name: "missing", colour: "#56657a" },
  { name: "generating", colour: "#f2b04e" },
  { name: "generated", colour: "#ece07a" },
  { name: "meshing", colour: "#f4705c" },
  { name: "mesh ready", colour: "#c98af0" },
  { name: "uploading", colour: "#6cb8f0" },
  { name: "renderable", colour: "#3f9c84" },
];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} tag A name, with any classes after dots.
 * @param {...(Node|string)} children
 */
export function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes.filter(Boolean));
  made.append(...children);
  return made;
}

/**
 * Makes text that fills in a field when it is pressed.
 * @param {string} text
 * @param {string} field
 */
export function link(text, field) {
  const made = element("span.link", text);
  // The tables are rebuilt twice a second, which could come between a press and its click.
  made.addEventListener("pointerdown", () => fill(field, text));
  return made;
}

/**
 * @param {string} field
 * @param {string} text
 */
export function fill(field, text) {
  input(field).value = text;
  input(field).dispatchEvent(new Event("input"));
}

/** @param {{share: number, colour: string}[]} parts */
export function bar(parts) {
  return element("div.bar", ...parts.map(({ share, colour }) => {
    const part = element("i");
    part.style.width = share > 0 ? `max(2px, ${100 * share}%)` : "0";
    part.style.background = colour;
    return part;
  }));
}

/** @param {number} share */
export const heat = (share) => `var(--${share > 0.85 ? "hot" : share > 0.6 ? "warm" : "calm"})`;

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} n */
export const count = (n) => (n < 9.95 && n % 1 ? n.toFixed(1) : compact.format(Math.round(n)));

/** @param {number} ms */
export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return ms >= 1 ? `${ms.toFixed(1)} ms` : `${(ms * 1000).toFixed(ms < 0.01 ? 1 : 0)} µs`;
}

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), 3);
  return `${Number((n / 1024 ** power).toPrecision(3))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/**
 * Clears a canvas at the screen's own resolution, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  return context;
}
