"use strict";

class UmweltError extends Error {
  /**
   * @param {import("./types").Failure} failure
   * @param {{cause?: unknown}} [options]
   */
  constructor({ message, ...details }, options) {
    super(message, options);
    this.name = "UmweltError";
    this.code = details.code;
    Object.assign(this, details);
  }
}

module.exports = { UmweltError };
