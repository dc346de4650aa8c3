"use strict";
// Where the package keeps the native files of this platform.
const path = require("node:path");

const [system, library, program] =
  process.platform === "win32" ? ["win", "libumwelt.dll", "umwelt.exe"]
  : process.platform === "darwin" ? ["osx", "libumwelt.dylib", "umwelt"]
  : [process.platform, "libumwelt.so", "umwelt"];

const platform = `${system}-${process.arch}`;
const folder = path.join(__dirname, "..", "native", platform);

module.exports = {
  library: path.join(folder, library),
  program: path.join(folder, program),
  remedy: `if this package does not cover ${platform}, build one that does with ./build.sh package npm`,
};
