// Here git is stuck, so a call from git runs until it is cancelled.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { getEventListeners } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fromGit, missing, open, pair, UmweltError } from "./common.mjs";

const engine = open();
const aborted = { name: "AbortError", code: "CANCELLED" };
process.on("warning", assert.ifError);

async function started(start) {
  rmSync("started", { force: true });
  const call = start();
  while (!existsSync("started")) await sleep(1);
  return { call };
}

test("promises and blocking calls give the same result", async () => {
  const name = 'größe "𝄞".json';
  const request = { ...pair, old: { text: readFileSync("old.json", "utf8"), name } };
  const result = await engine.classify(request);
  assert.deepEqual([result.level, result.minimumVersion, result.changes[0].old.file], ["major", "2.0.0", name]);
  assert.deepEqual(engine.classifySync(request), result);
  assert.deepEqual(await engine.call("classify", request), result);
});

test("errors have a code and a place", async () => {
  await assert.rejects(engine.classify(missing), (e) => e instanceof UmweltError && e.code === "NOT_FOUND");
  assert.throws(() => engine.classifySync({ ...pair, old: { text: "{\n]" } }), (e) => e.location.line === 2);
  await assert.rejects(engine.classify({ ...pair, old: { text: "\ud800" } }), { code: "INVALID_REQUEST" });
  await assert.rejects(engine.classify({ ...fromGit, timeoutMs: 20 }), { code: "TIMEOUT" });
  await assert.rejects(engine.classify({ old: 1n }), TypeError);
  await assert.rejects(engine.classify(() => {}), { code: "INVALID_REQUEST" });
  assert.throws(() => open({ catalog: [] }), { code: "INVALID_REQUEST", message: /catalogs/ });
});

test("a signal cancels a running call", async () => {
  const controller = new AbortController();
  const { call } = await started(() => engine.classify(fromGit, controller));
  controller.abort("enough");
  await assert.rejects(call, { ...aborted, cause: "enough" });
  await assert.rejects(engine.hello({}, controller), aborted);
});

test("a cancel that races with the start is not lost", async () => {
  // The longer an envelope takes to read, the more surely the cancel overtakes it.
  const padded = { ...fromGit, new: { text: readFileSync("new.json", "utf8").padEnd(1 << 20) } };
  for (let round = 0; round < 100; round++) {
    const controller = new AbortController();
    const call = engine.classify(padded, controller);
    for (let tick = 0; tick < round % 4; tick++) await null;
    for (const end = performance.now() + round / 100; performance.now() < end; );
    controller.abort();
    await assert.rejects(call, aborted);
  }
});

test("stuck calls leave files working, and waiting calls can be cancelled", async () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const { call: stuck } = await started(() => Array.from({ length: 500 }, () => engine.classify(fromGit, first)));
  const [waiting, patient] = [engine.classify(pair, second), engine.classify(pair)];
  assert.match(await readFile("old.json", "utf8"), /Garden/);
  second.abort();
  await assert.rejects(waiting, aborted);
  first.abort();
  await Promise.all(stuck.map((call) => assert.rejects(call, aborted)));
  assert.equal((await patient).level, "major");
  assert.deepEqual(getEventListeners(first.signal, "abort"), []);
});

test("close cancels what runs and refuses what follows", async () => {
  const closing = open();
  const controller = new AbortController();
  const { call } = await started(() => closing.classify(fromGit, controller));
  closing.close();
  closing[Symbol.dispose]();
  controller.abort();
  await assert.rejects(call, { code: "CANCELLED" });
  await assert.rejects(closing.classify(pair), { code: "INVALID_HANDLE" });
  assert.throws(closing.helloSync, { code: "INVALID_HANDLE" });
});

test("a running call does not hold up process.exit", () => {
  const script = `import("${new URL("common.mjs", import.meta.url)}").then(({ open, fromGit }) => {
    open().classify(fromGit);
    setTimeout(process.exit, 100, 7);
  })`;
  assert.equal(spawnSync(process.execPath, ["-e", script], { timeout: 30_000, killSignal: "SIGKILL" }).status, 7);
});
