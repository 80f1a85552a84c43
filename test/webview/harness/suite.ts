import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { findChromium } from "../../vscode/harness/browser";
import { startHarness, type Harness, type Panel } from "./panel";

/** Gives a test file its browser. Any test in which the page throws or breaks its security policy fails. */
export function usePanel(): Harness["open"] {
  let harness: Harness | undefined;
  let opened: Panel[] = [];
  beforeAll(async () => {
    if (findChromium()) harness = await startHarness();
  });
  afterAll(() => harness?.close());
  beforeEach((context) => {
    opened = [];
    if (!harness) context.skip("needs Chromium on PATH, or WARPWISE_CHROMIUM");
  });
  afterEach(() => expect(opened.flatMap((panel) => panel.errors)).toEqual([]));
  return async (scene, look) => {
    opened.push(await harness!.open(scene, look));
    return opened.at(-1)!;
  };
}

/** What an element shows, on one line. */
export async function textOf({ page }: Panel, selector = "main") {
  return (await page.locator(selector).first().innerText()).replace(/\s+/g, " ");
}

export function press({ page }: Panel, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true }).first().click();
}
