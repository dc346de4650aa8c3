// Answers envelopes through the typed methods.
import { createInterface } from "node:readline";
import { method, open } from "./common.mjs";

const engine = open(JSON.parse(process.argv[2]));
for await (const line of createInterface(process.stdin)) {
  const { op, payload } = JSON.parse(line);
  const call = method(engine, op)?.(payload) ?? engine.call(op, payload).then(() => Promise.reject(new Error(`${op} has no method`)));
  const answer = await call.then((result) => ({ result }), ({ code, message, location }) => ({ error: { code, message, location } }));
  console.log(JSON.stringify(answer));
}
engine.close();
