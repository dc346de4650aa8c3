// Keeps 1,000 calls in flight while workers come and go and child processes run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { fromGit, open, pair } from "./common.mjs";

const engine = open({ store: "soak.umw" });
const classify = async (request) => assert.equal((await engine.classify(request)).level, "major");

async function importOverHttp(round) {
  const { decision } = await engine.tenant.import({ catalogs: [process.argv[3]], tenant: `t${round}`, model: "Meter-1.0.0" });
  assert.equal(decision, "imported");
}

async function runWorker(round) {
  const ending = ["return", "exit", "terminate"][round % 3];
  const worker = new Worker(new URL(import.meta.url), { workerData: ending });
  if (ending === "terminate") worker.on("message", () => worker.terminate());
  assert.deepEqual(await once(worker, "exit"), [{ return: 0, exit: 7, terminate: 1 }[ending]]);
}

async function work() {
  assert.equal(engine.classifySync(pair).level, "major");
  await Promise.race(Array.from({ length: 50 }, () => classify(pair)));
  if (workerData === "exit") process.exit(7);
  parentPort.postMessage("calls are in flight");
  while (workerData === "terminate") await classify(pair);
}

// V8 catches an access out of bounds through SIGSEGV. This module loads from beyond its one page.
const trapping = Uint8Array.from(Buffer.from("0061736d010000000105016000017f030201000503010001070501016600000a0b010900418080042802000b", "hex"));
const { f: trap } = new WebAssembly.Instance(new WebAssembly.Module(trapping)).exports;

async function runChildren() {
  assert.throws(trap, WebAssembly.RuntimeError);
  await Promise.all(Array.from({ length: 4 }, () => assert.rejects(promisify(execFile)("sh", ["-c", "exit 7"]), { code: 7 })));
}

async function repeat(name, copies, step) {
  const end = Date.now() + 1000 * process.argv[2];
  let rounds = 0;
  await Promise.all(Array.from({ length: copies }, async () => {
    while (rounds < 3 || Date.now() < end) await step(rounds++);
  }));
  return `${rounds} ${name}`;
}

if (isMainThread) {
  const counts = await Promise.all([
    repeat("calls", 1000, () => classify(pair)),
    repeat("calls from git", 4, () => classify(fromGit)),
    repeat("imports over HTTP", 4, importOverHttp),
    repeat("workers", 2, runWorker),
    repeat("process bursts", 1, runChildren),
  ]);
  console.log(counts.join(", "));
} else {
  await work();
}
