// What a user does and sees in the workbench, for playwright.
import path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";

const input = (page: Page) => page.locator(".quick-input-box input");
const row = (page: Page, label: string) =>
  page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();

export async function retry(attempt: () => Promise<void>) {
  for (let left = 7; left > 0; left--) {
    try {
      return await attempt();
    } catch {
      // The last try reports the failure.
    }
  }
  await attempt();
}

/** Opens a quick pick and takes the row that has `label`. One that lost the focus, and so closed, is opened again. */
export function pick(page: Page, open: () => Promise<void>, label: string) {
  return retry(async () => {
    if (!(await row(page, label).isVisible())) await open();
    await row(page, label).click({ timeout: 20_000 });
  });
}

export async function typeIntoInput(page: Page, prompt: string, text: string) {
  await page.locator(".quick-input-message", { hasText: prompt }).waitFor();
  await input(page).fill(text);
}

/** Presses Enter in the input box that says `prompt`, wherever the focus is, until `outcome` appears. */
export async function acceptInput(page: Page, prompt: string, outcome: Locator) {
  await page.locator(".quick-input-message", { hasText: prompt }).waitFor();
  await retry(async () => {
    if (await input(page).isVisible()) await input(page).press("Enter", { timeout: 5000 });
    await outcome.waitFor({ timeout: 10_000 });
  });
}

/**
 * Types into the palette and takes the row that has `label`. The palette closes whenever something else takes the
 * focus, and lists only what was known when it opened, so a try that finds nothing starts again.
 */
function usePalette(page: Page, typed: string, label: string) {
  return retry(async () => {
    if (await input(page).isVisible()) await page.keyboard.press("Escape");
    await page.keyboard.press("F1");
    await input(page).fill(typed, { timeout: 5000 });
    await row(page, label).click({ timeout: 10_000 });
  });
}

export function runCommand(page: Page, title: string) {
  return usePalette(page, `>${title}`, title);
}

/** Ends when the editor has the keyboard again, so that what is typed next lands in it. */
export function goTo(page: Page, line: number, column = 1) {
  return retry(async () => {
    await usePalette(page, `:${line}:${column}`, `line ${line}`);
    await page.locator(".editor-instance .monaco-editor.focused").waitFor({ timeout: 5000 });
  });
}

export async function openFile(page: Page, file: string) {
  const name = path.basename(file);
  await usePalette(page, file, name);
  await page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${encodeURI(name)}"]`).waitFor();
}

/** Opens the hover at the cursor. It closes whenever the editor is laid out anew, as when a lens arrives. */
export async function showHover(page: Page, text: string) {
  const hover = page.locator(".monaco-hover", { hasText: text });
  await page.mouse.move(0, 0);
  await retry(async () => {
    await page.keyboard.press("Control+K");
    await page.keyboard.press("Control+I");
    await hover.waitFor({ timeout: 5000 });
  });
  return hover;
}

/** Answers the dialogue that asks for a file. */
export async function chooseFile(page: Page, file: string) {
  await row(page, "..").waitFor();
  // The dialogue writes over its box when it has listed a folder.
  await retry(async () => {
    if (!(await input(page).isVisible())) return;
    await input(page).fill(path.dirname(file) + path.sep);
    await page.locator(".quick-input-progress.active").waitFor({ state: "hidden" });
    await input(page).fill(file);
    await input(page).press("Enter");
    await input(page).waitFor({ state: "hidden", timeout: 10_000 });
  });
}

/** Answers the dialogue that asks where to save. */
export async function saveAs(page: Page, file: string) {
  await page.locator(".quick-input-title", { hasText: "Save As" }).waitFor();
  await row(page, "..").waitFor();
  await retry(async () => {
    if (await input(page).isVisible()) {
      await input(page).fill(file);
      await input(page).press("Enter");
    }
    await page
      .locator(".tab", { hasText: path.basename(file) })
      .first()
      .waitFor({ timeout: 10_000 });
  });
}

/** The numbers of the lines on screen that have a squiggle. */
export function underlinedLines(page: Page): Promise<number[]> {
  return page
    .locator(".editor-instance .monaco-editor")
    .first()
    .evaluate((editor) => {
      const top = (element: Element) => Math.round(element.parentElement!.getBoundingClientRect().top);
      const tops = [...editor.querySelectorAll(".squiggly-error, .squiggly-warning, .squiggly-info")].map(top);
      const numbers = [...editor.querySelectorAll(".line-numbers")].filter((number) => tops.includes(top(number)));
      return numbers.map((number) => Number(number.textContent)).sort((a, b) => a - b);
    });
}

/** The visible page of the panel with this name. A webview is a frame inside a frame. */
export async function panelPage(page: Page, name: string): Promise<FrameLocator> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await page.waitForTimeout(200)) {
    const visible = await page
      .locator("iframe.webview.ready:visible")
      .evaluateAll((all) => all.map((each) => each.getAttribute("name")));
    for (const id of visible) {
      const frame = page.frameLocator(`iframe[name="${id}"]`).frameLocator("#active-frame");
      if (
        await frame
          .locator(`html[data-page="${name}"]`)
          .isVisible()
          .catch(() => false)
      )
        return frame;
    }
  }
  throw new Error(`The ${name} page did not appear.`);
}

/** The rows on screen of the active terminal, joined so that wrapping does not matter. */
export async function terminalText(page: Page) {
  const rows = await page.locator(".terminal-wrapper.active .xterm-rows > div").allTextContents();
  return rows.join("").replaceAll("\u00a0", " ");
}

export function killTerminals(page: Page) {
  return retry(async () => {
    await runCommand(page, "Terminal: Kill All Terminals");
    await page.locator(".terminal-wrapper").first().waitFor({ state: "detached", timeout: 5000 });
  });
}

/** Where the active terminal takes keys. Pressing one there gives it the focus first. */
export function terminalInput(page: Page) {
  return page.locator(".terminal-wrapper.active .xterm-helper-textarea");
}

export function notification(page: Page, text: string | RegExp) {
  return page.locator(".notifications-toasts .notification-list-item", { hasText: text });
}
