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
 * @param {string} tag
 * @param {Record<string, string|number>} attributes
 * @param {...(Node|string)} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {...(Node|string)} cells */
export const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));

/**
 * Makes a button that does what onAction was given for the action, with a value.
 * @param {string} tag
 * @param {string} action
 * @param {string} value
 * @param {...(Node|string)} children
 */
export function button(tag, action, value, ...children) {
  const made = element(tag, ...children);
  Object.assign(made.dataset, { action, value });
  return made;
}

/** @type {Map<string, (value: string) => void>} */
const actions = new Map();

/** @type {(action: string, act: (value: string) => void) => void} */
export const onAction = (action, act) => { actions.set(action, act); };

document.addEventListener("click", (event) => {
  const { action = "", value = "" } = /** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("[data-action]"))?.dataset ?? {};
  actions.get(action)?.(value);
});

/**
 * Makes text that puts a value in a field, and brings the field's result into view.
 * @param {string} text
 * @param {string} field
 */
export const link = (text, field, value = text) => button("button.link", field, value, text);

for (const field of document.querySelectorAll("input")) {
  onAction(field.id, (value) => {
    fill(field.id, value);
    field.focus({ preventScroll: true });
    field.closest("section")?.scrollIntoView({ block: "nearest" });
  });
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function morph(parent, wanted) {
  wanted.forEach((fresh, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.appendChild(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (old instanceof Element && fresh instanceof Element) morphElement(/** @type {HTMLElement} */ (old), /** @type {HTMLElement} */ (fresh));
    else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @type {(old: HTMLElement, fresh: HTMLElement) => void} */
function morphElement(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids setting the attribute, but not the property.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  morph(old, [...fresh.childNodes]);
}

/**
 * Changes an element's children in place, so that the focus and a selection of text outlast a refresh.
 * @param {string} id
 * @param {(Node|string)[]} children
 */
export function update(id, children) {
  const parent = byId(id), focused = /** @type {HTMLElement} */ (document.activeElement);
  const { action, value } = focused.dataset, hadFocus = parent.contains(focused);
  morph(parent, children.map((child) => (typeof child === "string" ? new Text(child) : child)));
  if (!hadFocus || focused.isConnected && focused.dataset.action === action && focused.dataset.value === value) return;
  // Rows change places, and the focus goes with its row.
  const buttons = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-action]")]);
  buttons.find((b) => b.dataset.action === action && b.dataset.value === value)?.focus({ preventScroll: true });
}

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1).trimEnd()}`.replace(/\.?$/, ".");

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
  return element("span.bar", ...parts.map(({ share, colour }) => {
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

/** @param {number} n */
export const exact = (n) => n.toLocaleString("en");

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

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
  context.font = "12px system-ui, sans-serif";
  return context;
}
