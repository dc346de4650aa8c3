import { open, UmweltError, type ClassifyRequest, type Engine } from "umwelt";

async function main() {
  using engine = open({ catalogs: [] });
  const pair: ClassifyRequest = { old: { path: "old.json" }, new: { path: "new.json" } };
  const { level } = await engine.classify(pair, { signal: AbortSignal.timeout(60_000) });
  const code = await engine.classify({ ...pair, old: { path: "absent" } }).catch((e) => e instanceof UmweltError && e.code);
  console.log(level, engine.classifySync(pair).changes[0].level, code, engine.helloSync().engine);
}

export function mistakes(engine: Engine) {
  // @ts-expect-error: new is required
  engine.classify({ old: { path: "a" } });
  // @ts-expect-error: there is no such context
  engine.resolve({ context: "deploy" });
  // @ts-expect-error: a newer engine may send another level
  const level: "none" | "patch" | "minor" | "major" = engine.rulesSync().rules[0].level;
}

main();
