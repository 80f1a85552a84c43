import { execa } from "execa";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, it } from "vitest";

// An injection means nothing without the grammar that it joins, and that is VS Code's.
const codeServer =
  process.env.WARPWISE_CODE_SERVER ?? path.join(os.homedir(), ".cache", "warpwise-test", "code-server");
const builtIn = path.join(codeServer, "share/code-server/lib/vscode/extensions/cpp/syntaxes");
const grammars = ["cuda-cpp", "cpp.embedded.macro", "../../python/syntaxes/MagicPython"].flatMap((name) => [
  "-g",
  path.join(builtIn, `${name}.tmLanguage.json`),
]);

it("colours CUDA inside VS Code's own grammar", async ({ skip }) => {
  skip(!existsSync(builtIn), "VS Code's grammar is not installed; run node scripts/code-server.mjs");
  const options = { preferLocal: true, reject: false, all: true } as const;
  const { all, exitCode } = await execa("vscode-tmgrammar-test", [...grammars, "test/content/grammar/*.test"], options);
  expect(exitCode, all).toBe(0);
  expect(all).toContain("run successfuly");
});
