"use strict";
// A running call occupies one of libuv's threads. Calls take turns here, so that
// one thread is always left for files and DNS, and koffi's own queue never fills.
const { abortError, onAbort } = require("./abort");

const mostAtOnce = Math.min(Math.max((Number(process.env.UV_THREADPOOL_SIZE) || 4) - 1, 1), 128);

let running = 0;

/** @typedef {{start?: () => void, next?: Waiter}} Waiter */
/** @type {Waiter} The list of waiting calls begins after this one. */
let head = {};
let tail = head;

/**
 * Resolves when it is the caller's turn, which it must then end.
 * @param {AbortSignal} [signal]
 * @returns {Promise<void> | undefined}
 */
function begin(signal) {
  if (running < mostAtOnce) {
    running++;
    return;
  }
  return new Promise((resolve, reject) => {
    /** @type {Waiter} */
    const waiter = (tail = tail.next = {});
    const unwatch = onAbort(signal, (aborted) => {
      waiter.start = undefined;
      unwatch();
      reject(abortError(aborted));
    });
    waiter.start = () => {
      unwatch();
      resolve();
    };
  });
}

function end() {
  while (head.next) {
    head = head.next;
    const { start } = head;
    head.start = undefined;
    if (start) return start();
  }
  running--;
}

module.exports = { begin, end, idle: () => running === 0 };
