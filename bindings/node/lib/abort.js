"use strict";
const { UmweltError } = require("./error");

/**
 * Node's convention is to tell an abort by the error's name.
 * @param {AbortSignal} signal
 */
function abortError(signal) {
  const error = new UmweltError({ code: "CANCELLED", message: "the call was cancelled" }, { cause: signal.reason });
  error.name = "AbortError";
  return error;
}

/** @type {WeakMap<AbortSignal, Set<(signal: AbortSignal) => void>>} */
const watchers = new WeakMap();

/**
 * Many calls often share a signal. They share one listener too, because Node warns of a leak at eleven.
 * @param {AbortSignal | undefined} signal
 * @param {(signal: AbortSignal) => void} watcher
 * @returns {() => void} stops watching
 */
function onAbort(signal, watcher) {
  if (!signal) return () => {};
  const all = watchers.get(signal) ?? new Set();
  if (all.size === 0) {
    signal.addEventListener("abort", tellWatchers);
    watchers.set(signal, all);
  }
  all.add(watcher);
  return () => {
    all.delete(watcher);
    if (all.size === 0) signal.removeEventListener("abort", tellWatchers);
  };
}

/** @this {AbortSignal} */
function tellWatchers() {
  watchers.get(this)?.forEach((watcher) => watcher(this));
}

module.exports = { abortError, onAbort };
