// Prints the resident bytes after a warm-up, and again 200,000 calls later.
import assert from "node:assert/strict";
import { missing, open, pair } from "./common.mjs";

const engine = open();
const { signal } = new AbortController();
for (const calls of [60_000, 200_000]) {
  for (let done = 0; done < calls; done += 50) {
    const running = [engine.classify(pair, { signal }), assert.rejects(engine.classify(missing))];
    for (let i = 0; i < 8; i++) running.push(engine.hello({}, { signal }));
    for (let i = 0; i < 40; i++) engine.helloSync();
    await Promise.all(running);
  }
  globalThis.gc();
  console.log(String(process.memoryUsage.rss()));
}
