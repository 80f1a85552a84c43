// Takes the READMEs' pictures in a real VS Code: npm run screenshots (needs pngquant)
// Run shows a report recorded on a real GPU; Environment shows this machine as it is.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { shareEmulatorRuntimes } from "../emulator-runtimes";
import { recordedKernelReport } from "../harness/recorded";
import { installChinese } from "./harness/chinese";
import { startCodeServer } from "./harness/code-server";
import { example } from "./harness/examples";
import { recordedReportFor } from "./harness/reports";
import { createSandbox, type Sandbox } from "./harness/sandbox";
import { chooseFile, goTo, openFile, panelPage, runCommand, showHover } from "./harness/workbench";

const SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.statusBar.visible": false,
  "breadcrumbs.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.occurrencesHighlight": "off",
  "editor.lightbulb.enabled": "off",
  "editor.fontSize": 13,
  "warpwise.build.arch": "sm_90",
};
const VIEWPORT = { width: 1280, height: 760 };
const TITLE_BAR_HEIGHT = 35;

async function inEditor(locale: string | undefined, scenes: (page: Page, sandbox: Sandbox) => Promise<void>) {
  const sandbox = await createSandbox(SETTINGS, "examples");
  // A home of its own, so that the pictures list nobody's private toolkits.
  sandbox.env.HOME = sandbox.root;
  shareEmulatorRuntimes(sandbox.env.WARPWISE_CACHE_DIR);
  if (locale) installChinese(sandbox);
  const editor = await startCodeServer(sandbox, { locale, viewport: VIEWPORT });
  try {
    await editor.open();
    await runCommand(editor.page, "View: Toggle Primary Side Bar Visibility");
    await scenes(editor.page, sandbox);
  } catch (error) {
    await editor.page.screenshot({ path: ".vscode-test/failures/screenshots.png" });
    throw error;
  } finally {
    await editor.stop();
    sandbox.remove();
  }
}

async function show(page: Page, file: string) {
  await runCommand(page, "View: Close All Editor Groups");
  await openFile(page, file);
  await page
    .locator(".codelens-decoration", { hasText: /registers|寄存器/ })
    .first()
    .waitFor();
  return file;
}

async function take(page: Page, name: string) {
  await page.mouse.move(0, 0);
  // Tooltips go, and animations and fonts settle.
  await page.waitForTimeout(2000);
  const clip = { x: 0, y: TITLE_BAR_HEIGHT, width: VIEWPORT.width, height: VIEWPORT.height - TITLE_BAR_HEIGHT };
  await page.screenshot({ path: `docs/images/${name}.png`, clip });
  // The pictures ship in the package, which has a size limit.
  await execa("pngquant", ["--force", "--ext", ".png", "--strip", `docs/images/${name}.png`]);
}

await inEditor(undefined, async (page, sandbox) => {
  await show(page, sandbox.write("four-bugs.cu", example("four-bugs.cu")));
  await goTo(page, 4, 3);
  await showHover(page, "missing-bounds-check");
  await take(page, "findings");

  await goTo(page, 18, 32);
  await runCommand(page, "Warpwise: Show Warp View");
  await (await panelPage(page, "warp")).getByText("matrix[row * n]").first().waitFor();
  await take(page, "warp");

  // The size with which the report was recorded.
  const recorded = example("vector-add.cu").replace(/n = \d+;/, "n = 50000000;");
  const source = await show(page, sandbox.write("vector-add.cu", recorded));
  const report = sandbox.write("report.json", recordedReportFor("test/fixtures/reports/vector-add.json", source));
  await runCommand(page, "Warpwise: Open Timings at Full Width");
  await runCommand(page, "View: Move Editor into Right Group");
  await runCommand(page, "Warpwise: Open Report");
  await chooseFile(page, report);
  await page.locator(".codelens-decoration", { hasText: "µs" }).waitFor();
  await take(page, "run");

  await runCommand(page, "View: Focus First Editor Group");
  await openFile(page, `${sandbox.workspace}/four-bugs.cu`);
  await runCommand(page, "Warpwise: Run on CPU");
  await (await panelPage(page, "run")).locator("#accesses").waitFor({ timeout: 300_000 });
  await page.locator(".terminal-wrapper.active", { hasText: "exit code" }).waitFor();
  await runCommand(page, "View: Toggle Panel Visibility");
  await runCommand(page, "Notifications: Clear All Notifications");
  await take(page, "cpu");

  const transpose = await show(page, sandbox.write("transpose.cu", readFileSync("test/harness/programs/transpose.cu")));
  for (const [picture, name] of Object.entries({ kernel: "kernel-wrong", tuning: "tuning-transpose" })) {
    await runCommand(page, "Warpwise: Open Report");
    await chooseFile(page, sandbox.write(`${name}.json`, JSON.stringify(recordedKernelReport(name, transpose))));
    await (await panelPage(page, "kernel")).getByText(`${name}.json`).waitFor();
    await take(page, picture);
  }

  await runCommand(page, "View: Close All Editor Groups");
  await runCommand(page, "Warpwise: Open Environment at Full Width");
  await (await panelPage(page, "environment")).getByText("Host compiler").first().waitFor();
  await take(page, "environment");
});

await inEditor("zh-cn", async (page, sandbox) => {
  // Otherwise Chromium draws the characters in their Japanese forms.
  await page.evaluate(() => (document.documentElement.lang = "zh-CN"));
  const withoutComments = example("four-bugs.cu")
    .replace(/ *\/\/.*/g, "")
    .trimStart();
  await show(page, sandbox.write("four-bugs.cu", withoutComments));
  await runCommand(page, "View: Toggle Problems");
  await page.locator(".markers-panel .monaco-list-row", { hasText: "missing-bounds-check" }).waitFor();
  await runCommand(page, "View: Focus First Editor Group");
  await goTo(page, 3, 3);
  await showHover(page, "missing-bounds-check");
  await take(page, "findings.zh-cn");
});
