// CUDA inside a script and a notebook, in a real editor. These share the editor of rendered.test.ts.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { describe, expect, it } from "vitest";
import { GUARDED, launching, notebook, UNGUARDED } from "../../python/checking";
import type { useSession } from "../harness/session";
import { goTo, openFile, panelPage, retry, runCommand, showHover, underlinedLines } from "../harness/workbench";

const script = (code: string) => `import cupy as cp\n\nkernel = cp.RawKernel(r"""\n${code}""", "scale")\n\n`;

function quickFix(page: Page, title: string) {
  const row = page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
  return retry(async () => {
    // With the list open, the same keys would take its first row.
    if (!(await row.isVisible())) await page.keyboard.press("Control+.");
    await row.waitFor({ timeout: 10_000 });
    await page.keyboard.press("Enter");
  });
}

/** The classes of a word and of a keyword differ only where the string is coloured as code. */
async function isColoured(page: Page) {
  const classOf = (text: string) =>
    page
      .locator(".view-line span span", { hasText: new RegExp(`^\\s*${text}\\s*$`) })
      .first()
      .getAttribute("class");
  return (await classOf("__global__")) !== (await classOf("2\\.0f"));
}

export function testPython(session: ReturnType<typeof useSession>) {
  describe("CUDA inside Python", () => {
    it("is coloured, underlined, drawn and fixed in a script", async () => {
      const { page, sandbox } = session;
      const file = sandbox.write("scale.py", script(UNGUARDED) + launching());
      await runCommand(page, "View: Close All Editor Groups");
      await openFile(page, file);
      await expect.poll(() => underlinedLines(page)).toEqual([6]);
      expect(await isColoured(page)).toBe(true);
      await goTo(page, 6, 6);
      await runCommand(page, "Warpwise: Show Warp View");
      await expect.poll(async () => (await panelPage(page, "warp")).locator("body").innerText()).toMatch(/^v\[i\]/);
      await openFile(page, file);
      await showHover(page, "v holds 1000 elements");
      await quickFix(page, "i < n");
      await expect.poll(() => underlinedLines(page)).toEqual([]);
      await page.keyboard.press("Control+S");
      await expect.poll(() => readFileSync(file, "utf8")).toBe(script(GUARDED) + launching());
      await page.locator(".tab.dirty").waitFor({ state: "detached" });
    });

    it("is underlined and fixed in the cell that launches it", async () => {
      const { page, sandbox } = session;
      const cells = ["md:", script(GUARDED).trimEnd(), launching(1000, "n // 256").trimEnd()];
      const file = sandbox.write("scale.ipynb", notebook(...cells, `%%cuda\n${GUARDED}`.trimEnd()));
      await runCommand(page, "View: Close All Editor Groups");
      await retry(async () => {
        await page.keyboard.press("Control+P");
        await page.keyboard.insertText(file);
        await page.locator(".quick-input-list .monaco-list-row", { hasText: "scale.ipynb" }).click({ timeout: 10_000 });
      });
      const squiggle = page.locator(".notebook-editor .squiggly-error, .notebookOverlay .squiggly-error");
      await squiggle.waitFor();
      const box = (await squiggle.boundingBox())!;
      await page.mouse.click(box.x + box.width / 3, box.y + box.height / 2);
      await showHover(page, "items 768 to 999");
      await quickFix(page, "Round the number of blocks up");
      await squiggle.waitFor({ state: "detached" });
      await page.keyboard.press("Control+S");
      await expect.poll(() => readFileSync(file, "utf8")).toContain("kernel(((n + 255) // 256,)");
      await page.locator(".tab.dirty").waitFor({ state: "detached" });
    });
  });
}
