// What a user sees, in code-server with the packaged extension.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { shareEmulatorRuntimes } from "../emulator-runtimes";
import { findOnPath } from "../on-path";
import { testPython } from "./editing/python";
import { testWarpPage } from "./editing/warp-page";
import { example } from "./harness/examples";
import { recordedReportFor } from "./harness/reports";
import { useSession } from "./harness/session";
import { pretendThereAreGpus, started } from "./harness/stand-ins";
import {
  acceptInput,
  chooseFile,
  goTo,
  notification,
  openFile,
  panelPage,
  pick,
  runCommand,
  showHover,
  terminalInput,
  terminalText,
  underlinedLines,
} from "./harness/workbench";
import { testJobs } from "./running/jobs";
import { testKernelPage } from "./running/kernel";
import { testWithNoGpu } from "./running/no-gpu";
import { testReports } from "./running/reports";
import { testScripts } from "./running/scripts";
import { testTargets } from "./running/targets";

const hasNvcc = findOnPath("nvcc") !== undefined;

const ASKING = String.raw`#include <cstdio>
int main() {
  for (int n; printf("number? "), scanf("%d", &n) == 1;) printf("twice is %d\n", 2 * n);
}
`;

describe("in a trusted workspace", () => {
  const session = useSession({
    prepare(sandbox) {
      pretendThereAreGpus(sandbox);
      sandbox.env.HOME = sandbox.root;
      shareEmulatorRuntimes(sandbox.env.WARPWISE_CACHE_DIR);
    },
  });

  async function show(name: string, text: string) {
    const file = session.sandbox.write(name, text);
    await runCommand(session.page, "View: Close All Editor Groups");
    await openFile(session.page, file);
    return file;
  }

  it("underlines the four bugs, and typing a cure clears one", async () => {
    const { page } = session;
    await show("four-bugs.cu", example("four-bugs.cu"));
    await expect.poll(() => underlinedLines(page)).toEqual([4, 11, 18, 26]);
    await goTo(page, 4, 3);
    await page.keyboard.insertText("if (i < n) ");
    await expect.poll(() => underlinedLines(page)).toEqual([11, 18, 26]);
    await runCommand(page, "File: Revert File");
  });

  it("opens a rule's page from the link in a hover", async () => {
    const { page } = session;
    await show("hover.cu", example("four-bugs.cu"));
    await expect.poll(() => underlinedLines(page)).toContain(4);
    await goTo(page, 4, 3);
    const hover = await showHover(page, "missing-bounds-check");
    await hover.locator("a", { hasText: "missing-bounds-check" }).press("Enter");
    await expect.poll(() => page.locator(".tab", { hasText: "Preview missing-bounds-check.md" }).count()).toBe(1);
  });

  it("draws the access at the cursor, follows an edit, and keeps the picture of half-typed code", async () => {
    const { page } = session;
    await show("warp.cu", example("four-bugs.cu"));
    await goTo(page, 18, 32);
    await runCommand(page, "Warpwise: Show Warp View");
    const warp = (await panelPage(page, "warp")).locator("body");
    await expect.poll(() => warp.innerText()).toMatch(/matrix\[row \* n\][^]*\b32\b/);
    const strided = await warp.innerText();

    await goTo(page, 17, 50);
    await page.keyboard.insertText(" / (");
    await expect.poll(() => warp.innerText()).toMatch(/matrix\[row \* n\][^]*Out of date/);
    await page.keyboard.insertText("32)");
    await expect.poll(() => warp.innerText()).toMatch(/matrix\[row \* n\][^]*Prediction/);
    expect(await warp.innerText()).not.toBe(strided);
    await runCommand(page, "File: Revert File");
  });

  it("renders Run from a report recorded on a real GPU, in the side bar and at full width", async () => {
    const { page, sandbox } = session;
    const source = await show("vector-add.cu", example("vector-add.cu"));
    const report = sandbox.write("report.json", recordedReportFor("test/fixtures/reports/vector-add.json", source));
    await runCommand(page, "Warpwise: Open Report");
    await chooseFile(page, report);
    const run = await panelPage(page, "run");
    await expect.poll(() => run.locator("body").innerText()).toMatch(/vectorAdd[^]*\d µs[^]*GB\/s/);
    expect(await run.locator("meta[http-equiv]").getAttribute("content")).toMatch(/^default-src 'none'(?!.*unsafe)/);

    await runCommand(page, "View: Toggle Primary Side Bar Visibility");
    await runCommand(page, "Warpwise: Open Timings at Full Width");
    await expect.poll(async () => (await panelPage(page, "run")).locator("body").innerText()).toMatch(/vectorAdd/);
  });

  it("renders Environment, and polls the GPU only while it is visible", async () => {
    const { page, sandbox } = session;
    const polls = () => started(sandbox).filter((line) => line.includes("--query-compute-apps")).length;
    await runCommand(page, "Warpwise: Show Environment");
    const environment = (await panelPage(page, "environment")).locator("body");
    await expect.poll(() => environment.innerText()).toMatch(/H100[^]*580\.178\.04/);
    const before = polls();
    await expect.poll(polls).toBeGreaterThan(before + 1);

    await runCommand(page, "View: Show Explorer");
    // Two polls' time with no poll in it.
    const isQuiet = async (count = polls()) => sleep(5000).then(() => polls() === count);
    await expect.poll(() => isQuiet()).toBe(true);
  });

  it("picks the GPU from the status bar, for the workspace", async () => {
    const { page, sandbox } = session;
    await show("hello.cu", example("hello.cu"));
    await pick(page, () => page.locator(".statusbar-item", { hasText: "0: H100" }).click(), "1: NVIDIA H100");
    await page.locator(".statusbar-item", { hasText: "1: H100" }).waitFor();
    const saved = () => JSON.parse(readFileSync(`${sandbox.workspace}/.vscode/settings.json`, "utf8"));
    await expect.poll(() => saved()["warpwise.gpu"]).toBe("1");
  });

  it("runs on one key in a terminal that takes input, and stops on another", async ({ skip }) => {
    skip(!hasNvcc, "no nvcc on PATH");
    const { page } = session;
    await show("asking.cu", ASKING);
    await page.keyboard.press("Control+F5");
    await expect.poll(() => terminalText(page)).toMatch(/nvcc .*number\?/);
    await page.locator(".terminal-wrapper.active .xterm.focus").waitFor();
    await page.keyboard.type("21\n");
    await expect.poll(() => terminalText(page)).toContain("twice is 42");

    await page.keyboard.press("Shift+F5");
    await expect.poll(async () => (await panelPage(page, "run")).locator("body").innerText()).toMatch(/stopped/i);
    expect(await terminalText(page)).toContain("twice is 42");
  });

  it("asks before it stops one run for another, keeps both, and pins one", async ({ skip }) => {
    skip(!hasNvcc, "no nvcc on PATH");
    const { page } = session;
    await show("rerun.cu", ASKING);
    await page.keyboard.press("Control+F5");
    await expect.poll(() => terminalText(page)).toMatch(/rerun.*number\?/);
    await page.keyboard.press("Control+F5");
    await page.locator(".monaco-dialog-box .monaco-button", { hasText: "Stop It" }).click();
    await expect.poll(() => terminalText(page)).toMatch(/Nothing has changed.*number\?/);
    await terminalInput(page).press("Control+D");
    await page.locator(".statusbar-item", { hasText: "Running rerun.cu" }).waitFor({ state: "hidden" });

    await pick(page, () => runCommand(page, "Warpwise: Compare With"), "stopped");
    const pins = (await panelPage(page, "run")).getByLabel("Compare other runs with this one");
    const pressed = () => pins.evaluateAll((all) => all.map((pin) => pin.getAttribute("aria-pressed")));
    await expect.poll(pressed).toEqual(["false", "true"]);
  });

  it("marks the PTX of a source line, and the source line of some PTX", async ({ skip }) => {
    skip(!hasNvcc, "no nvcc on PATH");
    const { page } = session;
    const marked = (ending: string) =>
      page.locator(`.monaco-editor[data-uri*="${ending}"] .view-overlays [class*="TextEditorDecorationType"]`);
    await show("linked.cu", "__global__ void k(float* x) {\n  x[0] += 1;\n  x[9] *= 3;\n}\n");
    await goTo(page, 2);
    await runCommand(page, "Warpwise: Show PTX");
    await expect.poll(() => marked("linked.ptx").count()).toBeGreaterThan(0);

    const sourceMark = marked("/linked.cu").first();
    await sourceMark.waitFor();
    await page.locator(".view-line", { hasText: "mul.f32" }).click();
    // A lens may still arrive and push the lines down, so the mark is compared with its line as that now stands.
    const line = page.locator('.monaco-editor[data-uri$="/linked.cu"] .view-line', { hasText: "x[9]" });
    const apart = async () => Math.abs((await sourceMark.boundingBox())?.y - (await line.boundingBox())?.y);
    await expect.poll(apart).toBeLessThan(5);
  });

  it("says how to get the debugger", async ({ skip }) => {
    skip(!hasNvcc, "no nvcc on PATH");
    await show("debugged.cu", "int main() {}\n");
    await runCommand(session.page, "Warpwise: Debug CUDA Program");
    await expect.poll(() => notification(session.page, "install NVIDIA's extension Nsight").count()).toBe(1);
    await expect.poll(() => terminalText(session.page)).toMatch(/ -G /);
  });

  it("starts a project from the walkthrough, and will not write over one", async () => {
    const { page, sandbox } = session;
    await runCommand(page, "Warpwise: Get Started");
    // The walkthrough may go back to its first step while it opens.
    const clickNewProject = async () => {
      await page.locator(".getting-started-step", { hasText: "first kernel" }).click({ timeout: 15_000 });
      await page.locator(".monaco-button", { hasText: "New Project" }).click({ timeout: 5000 });
    };
    await pick(page, clickNewProject, "Vector add");
    await acceptInput(page, "new folder", page.locator(".tab", { hasText: "main.cu" }));
    expect(readFileSync(`${sandbox.workspace}/vector-add/main.cu`, "utf8")).toContain("vectorAdd<<<");

    await pick(page, () => runCommand(page, "Warpwise: New CUDA Project"), "Vector add");
    await acceptInput(page, "new folder", page.locator(".quick-input-message", { hasText: "exists already" }));
    await page.locator(".quick-input-box input").press("Escape");
  });

  it("offers the file's own functions as the CPU baseline", async () => {
    const { page } = session;
    await show("baseline.cu", example("vector-add.cu"));
    await pick(page, () => runCommand(page, "Warpwise: Set CPU Baseline"), "addOnCpu");
    await expect.poll(() => notification(page, "speed-up over addOnCpu").count()).toBe(1);
  });

  it("asks where to save an untitled program, and says why if it is not saved", async () => {
    const { page } = session;
    await runCommand(page, "Warpwise: Open an Example with Bugs");
    await page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
    await page.keyboard.press("Control+F5");
    await page.locator(".quick-input-title", { hasText: "Save As" }).waitFor();
    await page.locator(".quick-input-box input").press("Escape");
    await expect.poll(() => notification(page, "was not saved").count()).toBe(1);
    await runCommand(page, "View: Revert and Close Editor");
  });

  describe("running", () => {
    testJobs(session);
    testTargets(session);
    testReports(session);
    testKernelPage(session);
    testWithNoGpu(session);
  });

  testWarpPage(session);
  testPython(session);
  testScripts(session);

  it("names a toolkit that is not there, and a setting of the wrong type", async () => {
    const { page, sandbox } = session;
    await show("refused.cu", "int main() {}\n");
    for (const [settings, message] of [
      [{ "warpwise.toolkit": "/no/such/cuda" }, "/no/such/cuda"],
      [{ "warpwise.build.flags": "-O2" }, "warpwise.build.flags"],
    ] as const) {
      sandbox.write(".vscode/settings.json", JSON.stringify(settings));
      // The editor takes a moment to notice the file.
      const isRefused = async () => {
        await runCommand(page, "Warpwise: Rebuild from Scratch");
        return notification(page, message)
          .first()
          .waitFor({ timeout: 3000 })
          .then(
            () => true,
            () => false,
          );
      };
      await expect.poll(isRefused).toBe(true);
    }
  });

  it("runs a lone file with no folder open", async ({ skip }) => {
    skip(!hasNvcc, "no nvcc on PATH");
    const { page, sandbox, editor } = session;
    await editor.open({}, { ew: "true" });
    await openFile(page, sandbox.write("lone.cu", ASKING));
    await page.locator(".codelens-decoration a", { hasText: /^\s*Run$/ }).click();
    await expect.poll(() => terminalText(page)).toContain("number?");
    await terminalInput(page).press("Control+C");
    await expect.poll(async () => (await panelPage(page, "run")).locator("body").innerText()).toMatch(/stopped/i);
  });
});
