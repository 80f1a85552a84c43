// What VS Code calls inside its extension host. The outcomes go to a file, for the process that started the editor.
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { inCheckout } from "./editor";
import type { Outcome } from "./outcome";

async function runSuite(): Promise<Outcome[]> {
  const Mocha = createRequire(inCheckout("package.json"))("mocha");
  const mocha = new Mocha({ timeout: 240_000, reporter: Mocha.reporters.Base, grep: process.env.WARPWISE_TEST_GREP });
  mocha.suite.emit("pre-require", globalThis, "", mocha);
  // Activation comes first: it looks at the extension before anything has woken it.
  await import("./activation");
  await import("./findings");
  await import("./building");
  await import("./running");
  await import("./kernels");

  const outcomes: Outcome[] = [];
  await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on("pass", (test) => outcomes.push({ title: test.fullTitle(), state: "passed" }))
      .on("pending", (test) => outcomes.push({ title: test.fullTitle(), state: "skipped", detail: test.reason }))
      .on("fail", (test, error) => outcomes.push({ title: test.fullTitle(), state: "failed", detail: error.stack })),
  );
  return outcomes;
}

export async function run() {
  const outcomes = await runSuite().catch((error) => [
    { title: "the suite loads", state: "failed", detail: error.stack },
  ]);
  const file = process.env.WARPWISE_TEST_OUTCOMES!;
  writeFileSync(`${file}.part`, JSON.stringify(outcomes));
  renameSync(`${file}.part`, file);
}
