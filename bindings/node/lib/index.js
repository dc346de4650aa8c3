"use strict";
const { operations } = require("../generated/contract");
const { call, callSync } = require("./calls");
const { UmweltError } = require("./error");
const native = require("./native");

/** Closes the engines that were dropped while open. */
const dropped = new FinalizationRegistry(native.close);

/** @type {typeof import("./types").open} */
function open(options = {}) {
  const handle = { id: native.open(JSON.stringify(options)) };
  dropped.register(handle, handle.id);
  const close = () => native.close(handle.id);
  /** @type {any} */
  const engine = { call: call.bind(null, handle), callSync: callSync.bind(null, handle), close, [Symbol.dispose]: close };
  for (const operation of operations) {
    // tenant.import becomes engine.tenant.import and engine.tenant.importSync.
    const groups = operation.split(".");
    const name = String(groups.pop());
    const owner = groups.reduce((outer, group) => (outer[group] ??= {}), engine);
    owner[name] = call.bind(null, handle, operation);
    owner[`${name}Sync`] = callSync.bind(null, handle, operation);
  }
  return engine;
}

module.exports = { open, UmweltError };
