import path from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import type { Session } from "../harness/session";
import { pretendThereAreGpus, putOnPath } from "../harness/stand-ins";
import {
  acceptInput,
  notification,
  panelPage,
  pick,
  retry,
  runCommand,
  saveAs,
  terminalText,
  typeIntoInput,
} from "../harness/workbench";
import { needing, stepsIn } from "./steps";

const ENDLESS = `__global__ void slow(int* x) { for (int i = 0; i < 1000; i++) atomicAdd(x, 1); }
int main() {
  int* x;
  cudaMalloc(&x, 4);
  cudaMemset(x, 0, 4);
  slow<<<1000000, 32>>>(x);
  cudaDeviceSynchronize();
  cudaFree(x);
}
`;

/** The first three follow the walkthrough, each from where the one before ended. */
export function testWithNoGpu(session: Session) {
  const { show, expectPage, statusItem, startAfresh } = stepsIn(session);

  /** The walkthrough may go back to its first step while it opens. */
  const clickInStep = (step: string, button: string) =>
    retry(async () => {
      await session.page.locator(".getting-started-step", { hasText: step }).click({ timeout: 15_000 });
      await session.page.locator(".monaco-button", { hasText: button }).click({ timeout: 5000 });
    });

  describe("with no GPU", () => {
    needing("nvcc");
    afterAll(() => session.sandbox && pretendThereAreGpus(session.sandbox));

    it("the environment points to the CPU, and the walkthrough leaves out the speed-up", async () => {
      const { page, sandbox } = session;
      putOnPath(sandbox, "nvidia-smi", "echo 'No devices were found'; exit 6");
      await startAfresh();
      await runCommand(page, "Warpwise: Check Environment");
      const environment = (await panelPage(page, "environment")).locator(".notice.boxed");
      await expect.poll(() => environment.first().innerText()).toContain("on the CPU");
      await runCommand(page, "Warpwise: Get Started");
      await expect
        .poll(() => page.locator(".getting-started-step .step-title").last().innerText())
        .toBe("Catch a bug as it happens");
      await clickInStep("Check your machine", "Check Environment");
      await page.locator(".tab.active", { hasText: "CUDA Environment" }).waitFor();
      expect(await page.locator(".getting-started-step").first().isVisible()).toBe(true);
    });

    it("Ctrl+F5 runs the first kernel on the CPU, says so, and gives counts and no time", async () => {
      const { page } = session;
      await pick(page, () => clickInStep("first kernel", "New Project"), "Vector add");
      await typeIntoInput(page, "new folder", "on-cpu");
      await acceptInput(page, "new folder", page.locator('.monaco-editor[data-uri$="on-cpu/main.cu"]'));
      await page.locator('.monaco-editor.focused[data-uri$="on-cpu/main.cu"]').waitFor();
      await page.keyboard.press("Control+F5");
      await expect.poll(() => terminalText(page)).toMatch(/PASS.*Finished on the CPU/);
      await expectPage().toMatch(
        /Run on CPU\s+No working GPU[^]*On the CPU[^]*no fault was found[^]*vectorAdd[^]*4 transactions/,
      );
      await expectPage().toMatch(/^(?![^]*(?:\d [nµm]?s\b|Compare|Benchmark))/);
    });

    it("the example's bugs go to the Run page and to Problems, once for each line", async () => {
      const { page, sandbox } = session;
      await clickInStep("first bug", "Open the Example");
      await page.locator('.monaco-editor[data-uri^="untitled:"]').waitFor();
      await clickInStep("as it happens", "Run on CPU");
      await saveAs(page, path.join(sandbox.workspace, "bugs.cu"));
      await expectPage("ul[aria-label=Problems] > li").toMatch(
        /^bugs\.cu:4\s+Thread 232 of block 3[^]*bugs\.cu:11\s[^]*bugs\.cu:26\s/,
      );
      await expectPage("#accesses tbody tr:first-child").toMatch(/bugs\.cu:18\s+3\d(\.\d+)? transactions/);

      await notification(page, "Thread 232").getByRole("button", { name: "Show Problems" }).click();
      await page.getByPlaceholder("Filter (e.g. text").fill("on the CPU");
      await expect.poll(() => page.locator(".markers-panel .marker-line", { hasText: "[Ln 4," }).count()).toBe(1);
    });

    it("a long run shows its blocks, and stops cleanly", async () => {
      const { page } = session;
      await startAfresh();
      await show("endless.cu", ENDLESS);
      await page.locator(".codelens-decoration a", { hasText: "Run on CPU" }).click();
      await statusItem(/Running endless\.cu on the CPU: [\d,]+ of 1,000,000 blocks/).click();
      await expectPage().toMatch(/was stopped[^]*'slow' had finished [\d,]+ of its 1,000,000 blocks/);
    });
  });
}
