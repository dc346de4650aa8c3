"use strict";
// The C functions, as functions from text to text.
const koffi = require("koffi");
const { abi } = require("../generated/contract");
const { UmweltError } = require("./error");
const platform = require("./platform");

/** @param {string} file */
function load(file) {
  const library = koffi.load(file);
  const found = library.func("uint32_t umwelt_abi_version()")();
  if (found !== abi) {
    throw new UmweltError({ code: "ABI_MISMATCH", message: `${file} has ABI version ${found}, but this binding needs ${abi}` });
  }
  return {
    open: library.func("int32_t umwelt_open(const char *, size_t, void *, void *)"),
    close: library.func("void umwelt_close(uintptr_t)"),
    call: library.func("int32_t umwelt_call(uintptr_t, const char *, size_t, void *)"),
    free: library.func("void umwelt_buffer_free(void *)"),
  };
}

/** @type {ReturnType<typeof load>} */
let functions;

function loadOnce() {
  const file = process.env.UMWELT_LIBRARY || platform.library;
  try {
    functions ??= load(file);
  } catch (cause) {
    if (cause instanceof UmweltError) throw cause;
    throw new UmweltError({ code: "LIBRARY_UNAVAILABLE", message: `cannot load ${file} (${cause}); ${platform.remedy}` }, { cause });
  }
}

/** An umwelt_buffer is a pointer and a length. */
const newBuffer = () => new BigUint64Array(2);

// Blocking calls cannot overlap, so they share one.
const sharedBuffer = newBuffer();

/**
 * Frees a buffer, and returns the JSON in it.
 * @param {BigUint64Array} buffer
 */
function take(buffer) {
  if (buffer[0] === 0n) throw new UmweltError({ code: "INTERNAL", message: "there was no memory for the answer" });
  try {
    return JSON.parse(koffi.decode.string(buffer[0], Number(buffer[1])));
  } finally {
    functions.free(buffer);
  }
}

/**
 * @param {string} options
 * @returns {number} the engine's id
 */
function open(options) {
  loadOnce();
  const engine = new BigUint64Array(1);
  if (functions.open(options, Buffer.byteLength(options), engine, sharedBuffer) !== 0) throw new UmweltError(take(sharedBuffer));
  return Number(engine[0]);
}

/** @param {number} engine */
function close(engine) {
  functions.close(engine);
}

/** @param {BigUint64Array} buffer */
function resultIn(buffer) {
  const answer = take(buffer);
  if (!answer.ok) throw new UmweltError(answer.error);
  return answer.result;
}

/**
 * @param {number} engine
 * @param {string} envelope
 */
function callSync(engine, envelope) {
  functions.call(engine, envelope, Buffer.byteLength(envelope), sharedBuffer);
  return resultIn(sharedBuffer);
}

/**
 * Waits for the answer on one of libuv's threads.
 * @param {number} engine
 * @param {string} envelope
 */
async function call(engine, envelope) {
  const buffer = newBuffer();
  await new Promise((resolve, reject) => {
    functions.call.async(engine, envelope, Buffer.byteLength(envelope), buffer, (/** @type {unknown} */ error) =>
      error ? reject(error) : resolve(undefined),
    );
  });
  return resultIn(buffer);
}

module.exports = { open, close, call, callSync };
