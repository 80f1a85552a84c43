import { beforeAll, describe, expect, it } from "vitest";
import type { Session } from "../harness/session";
import { goTo, pick, runCommand } from "../harness/workbench";
import { needing, noting, stepsIn } from "./steps";

const lists = (second: string) => `cmake_minimum_required(VERSION 3.18)
project(two CUDA)
add_executable(alpha alpha.cu)
add_executable(${second} beta.cu)
target_compile_definitions(alpha PRIVATE WHO="alpha")
target_compile_definitions(${second} PRIVATE WHO="${second}")
`;

/** Each test goes on from the one before, so that CMake configures the project once. */
export function testTargets(session: Session) {
  const { show, expectRuns, expectPage, statusItem, startAfresh } = stepsIn(session);

  describe("a CMake project", () => {
    needing("nvcc", "cmake");
    beforeAll(() => {
      session.sandbox?.write("two/CMakeLists.txt", lists("beta"));
      session.sandbox?.write("two/common.h", "// For both.\n");
      for (const name of ["alpha", "beta"])
        session.sandbox?.write(`two/${name}.cu`, noting("WHO", '#include "common.h"'));
    });

    it("runs the chosen target on the key, and the one that holds a main from its lens", async () => {
      const { page } = session;
      await startAfresh();
      await show("two/alpha.cu");
      await runCommand(page, "Warpwise: Select CMake or Make Target");
      await page.locator(".quick-input-list .monaco-list-row", { hasText: "beta" }).click();
      await statusItem(/^\s*beta$/).waitFor();
      await runCommand(page, "Warpwise: Run CUDA Program");
      await expectRuns("two", ["beta"]);
      await expectPage(".heading h1").toMatch(/^beta\s*$/);

      await page.locator(".codelens-decoration a", { hasText: /^\s*Run$/ }).click();
      await expectRuns("two", ["beta", "alpha"]);
      await expectPage("#history").toMatch(/^History of alpha\s*[\d:]{8}\s*$/);
      await statusItem(/^\s*alpha$/).waitFor();

      await show("two/beta.cu");
      await expectPage("#history").toMatch(/^History of beta\s*[\d:]{8}\s*$/);
      await runCommand(page, "Warpwise: Show an Earlier Run");
      await page.locator('.quick-input-box input[placeholder*="run of beta"]').press("Escape");
    });

    it("marks a run when a header changes on disk, until it is changed back", async () => {
      session.sandbox.write("two/common.h", "#define CHANGED\n");
      await expectPage(".byline").toContain("Edited since");
      session.sandbox.write("two/common.h", "// For both.\n");
      await expectPage(".byline").toMatch(/^[\d:]{8}$/);
    });

    it("asks again when the chosen target is renamed, and builds the unsaved CMakeLists.txt", async () => {
      const { page, sandbox } = session;
      sandbox.write("two/CMakeLists.txt", lists("gamma"));
      await show("two/CMakeLists.txt");
      await goTo(page, 6, 'target_compile_definitions(gamma PRIVATE WHO="'.length + 1);
      await page.keyboard.insertText("unsaved-");
      await show("two/beta.cu");
      await page.keyboard.press("Control+F5");
      await page.locator('.quick-input-box input[placeholder*="no longer has the target beta"]').waitFor();
      await pick(page, async () => undefined, "gamma");
      await expectRuns("two", ["beta", "alpha", "unsaved-gamma"]);
      expect(await page.locator(".tab.dirty").count()).toBe(0);
    });
  });
}
