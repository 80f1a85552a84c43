// Each part learns the editor's language by its own road: the manifest, the extension, the server and the panel.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { installChinese } from "./harness/chinese";
import { useSession } from "./harness/session";
import { notification, openFile, panelPage, runCommand } from "./harness/workbench";

const CHINESE = /\p{Script=Han}{2}/u;
const TITLES = JSON.parse(readFileSync("package.nls.zh-cn.json", "utf8"));

describe("in Chinese", () => {
  const session = useSession({ locale: "zh-cn", prepare: installChinese });
  const run = (id: string) => runCommand(session.page, TITLES[`command.${id}`].replace("…", ""));

  it("names its commands and words its messages", async () => {
    await run("exportReport");
    await expect.poll(() => notification(session.page, CHINESE).count()).toBe(1);
  });

  it("words its findings", async () => {
    const { page, sandbox } = session;
    await openFile(page, sandbox.write("bugs.cu", readFileSync("examples/four-bugs.cu")));
    await page.locator("#status\\.problems").click();
    const finding = page.locator(".markers-panel .monaco-list-row", { hasText: "missing-bounds-check" });
    await expect.poll(() => finding.innerText()).toMatch(CHINESE);
  });

  it("words its panel", async () => {
    await run("showRun");
    const page = (await panelPage(session.page, "run")).locator("body");
    await expect.poll(() => page.innerText()).toMatch(CHINESE);
  });
});
