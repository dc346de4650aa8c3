#!/usr/bin/env node
"use strict";
// Runs the native command line in place of this process.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { program, remedy } = require("./platform");

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`umwelt: ${error.message}; ${remedy}`);
  process.exit(2);
});
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
