// Draws the wanted chunks from above, north at the top, and lets one be picked.
/** @import {Column} from "./types.js" */
import { byId, fill, freshContext, input, states } from "./dom.js";

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const chunkSize = 32, renderable = states.length - 1;

/** Coarsest first. @type {Column[]} */
let columns = [];
/** @type {?number[]} */
let eye = null;
/** The block at the middle, and the scale. Each follows the chunks until the user changes it. */
const view = { x: 0, z: 0, blocksPerPixel: 1, panned: false, zoomed: false };

/** @param {Column} column */
const nameOf = ([level, x, y, z]) => `L${level}:${x},${y},${z}`;

/** @param {Column} column */
function rectOf([level, x, , z]) {
  const span = chunkSize * 2 ** level;
  return {
    left: (x * span - view.x) / view.blocksPerPixel + canvas.clientWidth / 2,
    top: (z * span - view.z) / view.blocksPerPixel + canvas.clientHeight / 2,
    size: span / view.blocksPerPixel,
  };
}

/** A flood's clients work too far apart to show together, so this picks the chunks round the middle one. */
function middleCluster() {
  const reachChunks = 64;
  const [level, x, , z] = columns.toSorted((a, b) => a[1] - b[1] || a[3] - b[3])[columns.length >> 1];
  return columns.filter((c) => c[0] === level && Math.abs(c[1] - x) < reachChunks && Math.abs(c[3] - z) < reachChunks);
}

function follow() {
  let west = Infinity, east = -Infinity, north = Infinity, south = -Infinity;
  for (const [level, x, , z] of eye ? columns : middleCluster()) {
    const span = chunkSize * 2 ** level;
    [west, east] = [Math.min(west, x * span), Math.max(east, (x + 1) * span)];
    [north, south] = [Math.min(north, z * span), Math.max(south, (z + 1) * span)];
  }
  if (!view.panned) [view.x, view.z] = eye ? [eye[0], eye[2]] : [(west + east) / 2, (north + south) / 2];
  if (!view.zoomed) view.blocksPerPixel = 1.1 * Math.max((east - west) / canvas.clientWidth, (south - north) / canvas.clientHeight);
}

function draw() {
  const context = freshContext(canvas), width = canvas.clientWidth, height = canvas.clientHeight;
  for (const column of columns) {
    const { left, top, size } = rectOf(column), gap = size > 4 ? 1 : 0;
    if (left > width || top > height || left + size < 0 || top + size < 0) continue;
    context.fillStyle = "#0d1218";
    context.fillRect(left, top, size, size);
    // Finished chunks are lighter the finer they are, so that the rings of levels show.
    context.fillStyle = column[4] === renderable ? `hsl(${165 + 4 * column[0]} 42% ${Math.max(50 - 3.2 * column[0], 16)}%)` : states[column[4]].colour;
    context.fillRect(left, top, Math.max(size - gap, 1.5), Math.max(size - gap, 1.5));
  }
  context.strokeStyle = context.fillStyle = "#fff";
  const picked = input("pick").value.match(/^L(\d+):(-?\d+),(-?\d+),(-?\d+)$/);
  if (picked) {
    const { left, top, size } = rectOf([+picked[1], +picked[2], +picked[3], +picked[4], 0]);
    context.strokeRect(left - 1, top - 1, size + 1, size + 1);
  }
  if (eye) {
    context.arc((eye[0] - view.x) / view.blocksPerPixel + width / 2, (eye[2] - view.z) / view.blocksPerPixel + height / 2, 3, 0, 2 * Math.PI);
    context.fill();
  }
  if (canvas.matches(":focus-visible")) {
    context.fillRect(width / 2 - 10, height / 2 - 0.5, 20, 1);
    context.fillRect(width / 2 - 0.5, height / 2 - 10, 1, 20);
  }
  const scaleBlocks = 2 ** Math.floor(Math.log2(100 * view.blocksPerPixel));
  context.fillText(columns.length ? `${scaleBlocks.toLocaleString("en")} blocks` : "No chunk is wanted.", 10, height - 16);
  if (columns.length) context.fillRect(10, height - 11, scaleBlocks / view.blocksPerPixel, 2);
}

/**
 * @param {Column[]} latest
 * @param {?number[]} latestEye
 */
export function showMap(latest, latestEye) {
  [columns, eye] = [latest, latestEye];
  if (columns.length) follow();
  draw();
}

/** Draws the map again, at a new size or with another chunk picked. */
export const redrawMap = () => showMap(columns, eye);

/** @type {(xPixels: number, yPixels: number) => void} */
function pan(xPixels, yPixels) {
  view.x += xPixels * view.blocksPerPixel;
  view.z += yPixels * view.blocksPerPixel;
  view.panned = view.zoomed = true;
  draw();
}

/** @param {number} stepsOut */
function zoom(stepsOut) {
  view.blocksPerPixel = Math.min(Math.max(view.blocksPerPixel * 1.4 ** stepsOut, 0.25), 1e7);
  view.zoomed = true;
  draw();
}

/** @type {(x: number, y: number) => void} */
function pickAt(x, y) {
  const under = columns.findLast((column) => {
    const { left, top, size } = rectOf(column);
    return x >= left && x < left + size && y >= top && y < top + size;
  });
  if (under) fill("pick", nameOf(under));
}

let draggedPixels = 0;
canvas.addEventListener("pointerdown", () => { draggedPixels = 0; });
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons && (draggedPixels += Math.hypot(event.movementX, event.movementY)) >= 4) pan(-event.movementX, -event.movementY);
});
canvas.addEventListener("click", (event) => { if (draggedPixels < 4) pickAt(event.offsetX, event.offsetY); });
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.sign(event.deltaY));
}, { passive: false });

const stepPixels = 12;
/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => pan(-stepPixels, 0), ArrowRight: () => pan(stepPixels, 0), ArrowUp: () => pan(0, -stepPixels), ArrowDown: () => pan(0, stepPixels),
  "+": () => zoom(-1), "=": () => zoom(-1), "-": () => zoom(1), Enter: () => pickAt(canvas.clientWidth / 2, canvas.clientHeight / 2),
};
canvas.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
  draw();
});
canvas.addEventListener("focus", draw);
canvas.addEventListener("blur", draw);
input("pick").addEventListener("input", draw);
byId("fit").addEventListener("click", () => {
  view.panned = view.zoomed = false;
  redrawMap();
});
