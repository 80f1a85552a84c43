import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { openHistory } from "../../../toolchain/run/history";
import { recordedReportFor } from "../harness/reports";
import type { Session } from "../harness/session";
import { started, writeStandIn } from "../harness/stand-ins";
import { runCommand, underlinedLines } from "../harness/workbench";
import { stepsIn } from "./steps";

export function testScripts(session: Session) {
  const { show, expectPage, press, statusItem, startAfresh, runWithKey } = stepsIn(session);
  const lens = (text: string | RegExp) => session.page.locator(".codelens-decoration a", { hasText: text });

  /** Shows one of the GPU tests' programs, with a run that was recorded there as its last. */
  async function showRecorded(program: string, recorded: string) {
    const name = `${recorded}/${program}`;
    const file = session.sandbox.write(name, readFileSync(`test/gpu/programs/${program}`));
    const history = openHistory(path.join(session.sandbox.env.WARPWISE_CACHE_DIR, "history"));
    await history.add(JSON.parse(recordedReportFor(`test/fixtures/reports/${recorded}.json`, file)));
    await show(name);
    await runCommand(session.page, "Warpwise: Show Timings");
    await expectPage(".heading").toContain(program);
  }

  describe("a Python script", () => {
    beforeEach(startAfresh);

    it("runs from its lens, and from its extension's file, with the chosen Python", async () => {
      const { sandbox } = session;
      writeStandIn(sandbox, path.join(sandbox.workspace, "py/env/bin/python"), "exit 0");
      const settings = {
        "warpwise.python": "py/env",
        "warpwise.run.trace": false,
        "warpwise.codeLens.resources": false,
      };
      sandbox.write(".vscode/settings.json", JSON.stringify(settings));
      const runs = () => started(sandbox).filter((line) => /^python \/.*py\/fit\.py$/.test(line)).length;
      await show("py/fit.py", "import torch\ntorch.ones(1).cuda()  # loads op.cu\n");
      await lens("Time on the GPU").click();
      await expect.poll(runs).toBe(1);
      await expectPage().toMatch(/fit\.py[^]*finished/);

      await show("py/op.cu", "#include <torch/extension.h>\n");
      await runWithKey();
      await expect.poll(runs).toBe(2);
      sandbox.write(".vscode/settings.json", "{}");
    });

    it("lists its own kernel first, which leads to its line in the string, and has its time above it", async () => {
      await showRecorded("inline.py", "python-inline");
      await expectPage("#kernels").toMatch(/twice[^]*inline\.py:22[^]*From libraries[^]*reduce<sum>/);
      await press("twice");
      await statusItem("Ln 7,").waitFor();
      await lens(/\d µs/).waitFor();
    });

    it("has an overrun underlined in the string", async () => {
      await showRecorded("raw.py", "python-overrun");
      await expectPage().toMatch(/raw\.py:9[^]*in 'scale' reads 4 bytes outside[^]*raw\.py:19/);
      await expect.poll(() => underlinedLines(session.page)).toContain(9);
    });
  });
}
