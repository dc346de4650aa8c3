"use strict";
// Runs operations in envelopes, and cancels them.
const { protocol } = require("../generated/contract");
const { abortError, onAbort } = require("./abort");
const native = require("./native");
const turns = require("./turns");

/** @typedef {{id: number}} Handle An engine stays open while its handle is in use. */

let lastId = 0;

/** @type {Map<string, Handle>} The running calls, by id. */
const running = new Map();

// Node cannot exit while one of libuv's threads is in a call.
process.on("exit", () => running.forEach((engine) => native.close(engine.id)));

/**
 * @param {string} id
 * @param {string} operation
 * @param {object} payload
 */
function envelope(id, operation, payload) {
  return `{"v":${protocol},"id":"${id}","op":${JSON.stringify(operation)},"payload":${JSON.stringify(payload)}}`;
}

/**
 * @param {Handle} engine
 * @param {string} operation
 * @param {object} payload
 */
function callSync(engine, operation, payload = {}) {
  return native.callSync(engine.id, envelope("", operation, payload));
}

/**
 * @param {Handle} engine
 * @param {string} operation
 * @param {object} payload
 * @param {import("./types").CallOptions} options
 */
async function call(engine, operation, payload = {}, { signal } = {}) {
  if (signal?.aborted) throw abortError(signal);
  // These do no work, so another thread would only add to their cost; and a cancel must not wait its turn.
  if (operation === "cancel" || (operation === "hello" && turns.idle())) return callSync(engine, operation, payload);
  const id = String(++lastId);
  const text = envelope(id, operation, payload);
  await turns.begin(signal);
  try {
    return await run(engine, id, text, signal);
  } finally {
    turns.end();
  }
}

/**
 * @param {Handle} engine
 * @param {string} id
 * @param {string} text
 * @param {AbortSignal} [signal]
 */
async function run(engine, id, text, signal) {
  if (signal?.aborted) throw abortError(signal);
  const unwatch = onAbort(signal, () => cancel(id));
  running.set(id, engine);
  try {
    return await native.call(engine.id, text);
  } catch (error) {
    throw signal?.aborted ? abortError(signal) : error;
  } finally {
    running.delete(id);
    unwatch();
  }
}

/**
 * A cancel can overtake its call on the way to the engine, so it is repeated until one of them is over.
 * @param {string} id
 */
function cancel(id) {
  const engine = running.get(id);
  try {
    if (engine && !callSync(engine, "cancel", { id }).cancelled) setTimeout(cancel, 1, id);
  } catch {
    // The engine was closed, which has ended the call too.
  }
}

module.exports = { call, callSync };
