// Prints the seconds that one typed call takes, once the JIT has settled.
import { method, open } from "./common.mjs";

const [form, operation, text, count, options] = process.argv.slice(2);
const [call, payload] = [method(open(JSON.parse(options)), form === "sync" ? `${operation}Sync` : operation), JSON.parse(text)];

async function secondsEach(calls) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) form === "sync" ? call(payload) : await call(payload);
  return (performance.now() - start) / 1000 / calls;
}

await secondsEach(count);
console.log((await secondsEach(count)).toFixed(9));
