// Takes the README's pictures in a real VS Code: npm run screenshots
// Run shows a report recorded on a real GPU; Environment shows this machine as it is.
import { mkdirSync, readFileSync } from "node:fs";
import { startCodeServer } from "./harness/code-server";
import { recordedReportFor } from "./harness/reports";
import { createSandbox } from "./harness/sandbox";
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

const sandbox = await createSandbox(SETTINGS, "examples");
// A home of its own, so that the pictures list nobody's private toolkits.
sandbox.env.HOME = sandbox.root;
const editor = await startCodeServer(sandbox, { viewport: VIEWPORT });
const { page } = editor;

async function show(example: string) {
  const file = sandbox.write(example, readFileSync(`examples/${example}`));
  await runCommand(page, "View: Close All Editor Groups");
  await openFile(page, file);
  await page.locator(".codelens-decoration", { hasText: "registers" }).first().waitFor();
  return file;
}

async function take(name: string, height = VIEWPORT.height - TITLE_BAR_HEIGHT) {
  await page.mouse.move(0, 0);
  // Tooltips go, and animations and fonts settle.
  await page.waitForTimeout(2000);
  const clip = { x: 0, y: TITLE_BAR_HEIGHT, width: VIEWPORT.width, height };
  await page.screenshot({ path: `docs/images/${name}.png`, clip });
}

try {
  mkdirSync("docs/images", { recursive: true });
  await editor.open();
  await runCommand(page, "View: Toggle Primary Side Bar Visibility");

  await show("four-bugs.cu");
  await goTo(page, 4, 3);
  await showHover(page, "missing-bounds-check");
  await take("findings");

  await goTo(page, 18, 32);
  await runCommand(page, "Warpwise: Show Warp View");
  await (await panelPage(page, "warp")).getByText("matrix[row * n]").waitFor();
  await take("warp");

  const source = await show("vector-add.cu");
  const report = sandbox.write("report.json", recordedReportFor("test/fixtures/reports/vector-add.json", source));
  await runCommand(page, "Warpwise: Open Timings at Full Width");
  await runCommand(page, "View: Move Editor into Right Group");
  await runCommand(page, "Warpwise: Open Report");
  await chooseFile(page, report);
  await page.locator(".codelens-decoration", { hasText: "µs" }).waitFor();
  await take("run");

  await runCommand(page, "View: Close All Editor Groups");
  await runCommand(page, "Warpwise: Open Environment at Full Width");
  await (await panelPage(page, "environment")).getByText("Host compiler").first().waitFor();
  await take("environment");
} catch (error) {
  await page.screenshot({ path: ".vscode-test/failures/screenshots.png" });
  throw error;
} finally {
  await editor.stop();
  sandbox.remove();
}
