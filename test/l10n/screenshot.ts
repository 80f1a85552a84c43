// Takes the Chinese README's picture in a real VS Code: npm run screenshots:zh-cn
import { readFileSync } from "node:fs";
import { installChinese } from "../vscode/harness/chinese";
import { startCodeServer } from "../vscode/harness/code-server";
import { createSandbox } from "../vscode/harness/sandbox";
import { goTo, openFile, runCommand, showHover } from "../vscode/harness/workbench";

const SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.statusBar.visible": false,
  "breadcrumbs.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.lightbulb.enabled": "off",
  "editor.fontSize": 13,
  "warpwise.build.arch": "sm_90",
};
const VIEWPORT = { width: 1280, height: 760 };
const TITLE_BAR_HEIGHT = 35;

const sandbox = await createSandbox(SETTINGS, "examples");
installChinese(sandbox);
const editor = await startCodeServer(sandbox, { locale: "zh-cn", viewport: VIEWPORT });
const { page } = editor;

try {
  await editor.open();
  // Otherwise Chromium draws the characters in their Japanese forms.
  await page.evaluate(() => (document.documentElement.lang = "zh-CN"));
  await runCommand(page, "View: Toggle Primary Side Bar Visibility");
  const withoutComments = readFileSync("examples/four-bugs.cu", "utf8")
    .replace(/ *\/\/.*/g, "")
    .trimStart();
  await openFile(page, sandbox.write("four-bugs.cu", withoutComments));
  await page.locator(".codelens-decoration", { hasText: "寄存器" }).first().waitFor();

  await runCommand(page, "View: Toggle Problems");
  await page.locator(".markers-panel .monaco-list-row", { hasText: "missing-bounds-check" }).waitFor();
  await runCommand(page, "View: Focus First Editor Group");
  await goTo(page, 3, 3);
  await showHover(page, "missing-bounds-check");

  // Animations and fonts settle.
  await page.waitForTimeout(2000);
  const clip = { x: 0, y: TITLE_BAR_HEIGHT, width: VIEWPORT.width, height: VIEWPORT.height - TITLE_BAR_HEIGHT };
  await page.screenshot({ path: "docs/images/findings.zh-cn.png", clip });
} finally {
  await editor.stop();
  sandbox.remove();
}
