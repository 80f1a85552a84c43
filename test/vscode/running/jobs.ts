import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import type { Session } from "../harness/session";
import { acceptInput, goTo, killTerminals, pick, runCommand, terminalText, typeIntoInput } from "../harness/workbench";
import { needing, noting, stepsIn } from "./steps";

const WAITING = '#include <cstdio>\nint main() { puts("waiting"); getchar(); }\n';

export function testJobs(session: Session) {
  const { show, expectRuns, expectPage, terminalMark, runWithKey, startAfresh, statusItem } = stepsIn(session);

  describe("a job", () => {
    needing("nvcc");
    beforeEach(startAfresh);

    it("runs once for a task whose file is in the workspace's root, and again as the last task", async () => {
      const { page, sandbox } = session;
      const task = { type: "warpwise", action: "run", file: "quick.cu", label: "Quick one", problemMatcher: [] };
      sandbox.write(".vscode/tasks.json", JSON.stringify({ version: "2.0.0", tasks: [task] }));
      await show("quick.cu", noting('"quick"'));
      await pick(page, () => runCommand(page, "Tasks: Run Task"), "Quick one");
      await expectRuns(".", ["quick"]);
      await expectPage(".heading").toContain("quick.cu");
      await expect.poll(() => terminalText(page)).toContain("The program finished.");

      // The task has left a second terminal, and the whole job must stay in one of the two.
      await show("quick.cu");
      await page.keyboard.press("Control+F5");
      await expectRuns(".", ["quick", "quick"]);
      await expect.poll(() => terminalText(page)).toMatch(/Nothing has changed.*\$ .*The program finished\./);
      await killTerminals(page);
      await runCommand(page, "Tasks: Rerun Last Task");
      await expectRuns(".", ["quick", "quick", "quick"]);
      await expectPage(".history li").toMatch(/^(?:\s*[\d:]{8}){3}\s*$/);
      await terminalMark("check").waitFor();
    });

    it("is not done when the check could not be made", async () => {
      await show("quick.cu", noting('"quick"'));
      await runCommand(session.page, "Warpwise: Check Run");
      await expectPage(".notice.warn.boxed").toMatch(/not checked[^]*compute-sanitizer[^]*Check it on the CPU/);
      await expectPage(".notice.ok").toBe("");
      await terminalMark("error").waitFor();
    });

    it("is not done when the build failed, and marks the error once the line is edited", async () => {
      const { page } = session;
      await show("broken.cu", "int main() {\n  return nothing;\n}\n");
      await page.keyboard.press("Control+F5");
      await expectPage().toContain("broken.cu did not build");
      await terminalMark("error").waitFor();
      expect(await terminalText(page)).not.toContain("failed to launch");
      await page.locator(".editor-instance .squiggly-error").first().waitFor();

      await goTo(page, 2, 10);
      await page.keyboard.insertText("0; // ");
      await expectPage(".notice.fail").toContain("Edited since");
      await expect.poll(() => page.locator(".editor-instance .squiggly-error").count()).toBe(0);
      await runCommand(page, "File: Revert File");
    });

    it("runs the program from its header and from its C++ file, before it has ever run", async () => {
      const { sandbox } = session;
      sandbox.write("parts/src/main.cu", noting("name()", '#include "../include/name.h"'));
      await show("parts/include/name.h", "const char* name();\n");
      sandbox.write("parts/src/name.cpp", '#include "../include/name.h"\nconst char* name() { return "parts"; }\n');
      await runWithKey();
      await expectRuns("parts/src", ["parts"]);
      await show("quick.cu", noting('"quick"'));
      await show("parts/src/name.cpp");
      await runWithKey();
      await expectRuns("parts/src", ["parts", "parts"]);
      await expectPage("#history").toMatch(/History of main\.cu(?:\s*[\d:]{8}){2}\s*$/);
    });

    it("is kept, as stopped, when the window is reloaded", async () => {
      const { page } = session;
      await show("waiting.cu", WAITING);
      await page.keyboard.press("Control+F5");
      await expect.poll(() => terminalText(page)).toMatch(/\$ .*waiting\s*waiting/);
      await Promise.all([page.waitForEvent("load"), runCommand(page, "Developer: Reload Window")]);
      await statusItem("H100").waitFor();
      await runCommand(page, "Warpwise: Show Timings");
      await expectPage().toMatch(/waiting\.cu[^]*The program was stopped/);
    });
  });

  it("makes a new project at ~, and refuses one below a file in plain words", async () => {
    const { page, sandbox } = session;
    sandbox.write("notes.txt", "");
    await pick(page, () => runCommand(page, "Warpwise: New CUDA Project"), "Hello");
    await typeIntoInput(page, "new folder", "notes.txt/x");
    await page
      .locator(".quick-input-message", { hasText: "notes.txt is a file, so it cannot hold a folder" })
      .waitFor();
    await page.locator(".quick-input-box input").fill("~/x");
    await acceptInput(page, "new folder", page.locator(".notification-list-item", { hasText: "The project is in" }));
    expect(readdirSync(path.join(sandbox.env.HOME, "x"), { recursive: true }).sort()).toEqual([
      ".devcontainer",
      ".devcontainer/devcontainer.json",
      "main.cu",
    ]);
    expect(existsSync(path.join(sandbox.workspace, "~"))).toBe(false);
  });
}
