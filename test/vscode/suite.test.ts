// Runs the mocha suite inside a real VS Code, and reports each of its tests as one of ours.
import { expect, it } from "vitest";
import { chooseEditor, runMochaSuite } from "./harness/mocha-suite";
import { createSandbox } from "./harness/sandbox";
import { pretendThereAreGpus } from "./harness/stand-ins";

const editor = await chooseEditor();

if (editor.kind === "none") {
  it("the suite in a real VS Code", ({ skip }) => skip(editor.reason));
} else {
  const sandbox = await createSandbox();
  if (process.platform !== "win32") pretendThereAreGpus(sandbox);
  const outcomes = await runMochaSuite(editor.kind, sandbox).finally(sandbox.remove);

  for (const { title, state, detail } of outcomes) {
    it(title, ({ skip }) => {
      skip(state === "skipped", detail);
      expect(state, detail).toBe("passed");
    });
  }
}
