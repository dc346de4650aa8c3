export { open, UmweltError } from "../../bindings/node/lib/index.js";

export const pair = { old: { path: "old.json" }, new: { path: "new.json" } };
export const fromGit = { ...pair, old: { git: { rev: "HEAD", path: "old.json" } } };
export const missing = { ...pair, old: { path: "missing.json" } };

/** Returns an operation's typed method, such as engine.tenant.import. */
export const method = (engine, name) => name.split(".").reduce((owner, part) => owner?.[part], engine);
