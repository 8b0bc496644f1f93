// The JSON that the server sends. This file holds only type annotations.

/** @typedef {{p50: number, p99: number, max: number}} Spread In milliseconds. */
/** @typedef {{name: string, actors: number, busy: number, messages_per_s: number, dead_letters: number}} Stage */
/**
 * @typedef {{type: string, from: string, to: string, count: number, chunks: number, total_ms: number,
 *   wait_ms: Spread, handling_ms: Spread}} Route
 */
/**
 * @typedef {{seconds: number, bottleneck: {stage: string, reason: string, advice?: string, starved?: boolean},
 *   waits: {for: string, chunks: number, time_share: number}[], stages: Stage[],
 *   messages: Route[], frames: number, frame_ms: Spread, gpu_ms: Spread, passes: Record<string, number>}} Report
 */
/**
 * @typedef {{name: string, depth: number, max_depth: number, bound: number, restarts: number,
 *   credits?: {name: string, max_depth: number, bound: number}[]}} Actor
 */
/** @typedef {{depths: number[], peak: number, busy: number}} Mailbox */
/** @typedef {{state: string, phase?: string, generation: number, losses: number, recovered: number, max_ms: number}} Recovery */
/** @typedef {{round_trip_ms: number, bytes_sent: number, bytes_received: number}} Link */
/**
 * @typedef {object} State
 * @property {(Link & {name: string, role: string, edits: number})[]} [players]
 * @property {(Link & {address: string, chunks_per_s: number, chunks: number, retried: number, problem?: string})[]} [workers]
 * @property {string} world
 * @property {string} phase
 * @property {string} device
 * @property {?number[]} eye
 * @property {?Actor[]} actors
 * @property {?{level: number, states: number[]}[]} levels
 * @property {{name: string, used_bytes: number, limit_bytes: number}[]} memory
 * @property {?{seconds: number, track: string, text: string}[]} notes
 * @property {?number[]} frame_ms
 * @property {?number[]} gpu_ms
 * @property {Report} report
 * @property {Recovery} recovery
 * @property {Record<string, Mailbox>} mailboxes
 * @property {number} step_seconds
 * @property {?string[]} types
 * @property {string} [shading_failure]
 * @property {number} events
 * @property {number} seconds
 * @property {number} generated
 * @property {number} restarts
 * @property {number} dead_letters
 * @property {number} set_aside
 * @property {number} dropped_events
 */
/** @typedef {[level: number, x: number, y: number, z: number, state: number]} Column */
/** @typedef {{name: string, actor: string, queued_for: string, start_ms: number, queue_ms: number, mailbox_ms: number, work_ms: number}} Leg */
/** @typedef {{whole: boolean, legs: Leg[]}} Journey */
/** @typedef {{chunk: string, mesh_bytes: number, answer: {text: string, chunk?: string}[], journey: Journey}} Story */
/**
 * @typedef {{id: number, seconds: number, kind: string, from: string, to: string, type: string, chunk: string, chunks: number,
 *   wait_ms: number, handling_ms: number}} TailLine
 */
export {};
