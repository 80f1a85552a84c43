// A repository that is merely opened, with workspace trust on. Every tool that it or PATH names notes being started.
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import type { Sandbox } from "./harness/sandbox";
import { useSession } from "./harness/session";
import { putOnPath, started, writeStandIn } from "./harness/stand-ins";
import { goTo, notification, openFile, panelPage, runCommand, underlinedLines } from "./harness/workbench";

const SPAWNING_COMMANDS = [
  "Run CUDA Program",
  "Run on CPU",
  "Rebuild from Scratch",
  "Benchmark",
  "Check Run",
  "Profile",
  "Debug CUDA Program",
  "Select CMake or Make Target",
  "Check Environment",
  "Compile and Run a Test Kernel",
  "Copy Environment Report",
  "Select GPU",
  "Select CUDA Toolkit",
  "Show PTX",
  "Show Occupancy Chart",
];

function prepare(sandbox: Sandbox) {
  for (const tool of ["nvcc", "nvidia-smi", "cmake", "make", "g++"]) putOnPath(sandbox, tool);
  const own = (name: string) => writeStandIn(sandbox, path.join(sandbox.workspace, "tools", name));
  const settings = {
    "warpwise.toolkit": own("own-nvcc"),
    "warpwise.hostCompiler": own("own-compiler"),
    "warpwise.run.launcher": own("own-launcher"),
  };
  sandbox.write(".vscode/settings.json", JSON.stringify(settings));
  sandbox.write("CMakeLists.txt", "project(opened CUDA)\nadd_executable(bugs bugs.cu)\n");
  sandbox.write("bugs.cu", readFileSync("examples/four-bugs.cu"));
}

describe("in an untrusted workspace", () => {
  const session = useSession({ trust: true, settings: { "security.workspace.trust.startupPrompt": "never" }, prepare });

  it("finds the bugs and draws the warp", async () => {
    const { page, sandbox } = session;
    await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await openFile(page, path.join(sandbox.workspace, "bugs.cu"));
    await expect.poll(() => underlinedLines(page)).toEqual([4, 11, 18, 26]);
    await goTo(page, 18, 32);
    await runCommand(page, "Warpwise: Show Warp View");
    const warp = (await panelPage(page, "warp")).locator("body");
    await expect.poll(() => warp.innerText()).toContain("matrix[row * n]");
  });

  it("refuses each command that would start something, and starts nothing", async () => {
    const { page, sandbox } = session;
    const refusal = notification(page, "no compiler or program in Restricted Mode");
    await openFile(page, path.join(sandbox.workspace, "bugs.cu"));
    await goTo(page, 4);
    for (const title of SPAWNING_COMMANDS) {
      await runCommand(page, `Warpwise: ${title}`);
      await refusal.waitFor();
      await runCommand(page, "Notifications: Clear All Notifications");
      await refusal.waitFor({ state: "hidden" });
    }
    await runCommand(page, "Warpwise: Show Environment");
    const environment = (await panelPage(page, "environment")).locator("body");
    await expect.poll(() => environment.innerText()).toMatch(/trust/i);
    expect(started(sandbox)).toEqual([]);
  });

  it("starts the workspace's own toolkit once it is trusted", async () => {
    const { page, sandbox } = session;
    await runCommand(page, "Workspaces: Manage Workspace Trust");
    await page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
      .first()
      .click();
    await expect.poll(() => started(sandbox).join("\n")).toContain("own-nvcc");
  });
});
