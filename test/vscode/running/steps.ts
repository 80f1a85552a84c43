// What the tests of running have in common.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect } from "vitest";
import { findOnPath } from "../../on-path";
import type { Session } from "../harness/session";
import { openFile, panelPage, runCommand } from "../harness/workbench";

/** A program that adds a line to ran.txt beside it each time that it runs. */
export const noting = (what: string, head = "") => `#include <cstdio>
${head}
int main() {
  FILE* file = fopen("ran.txt", "a");
  fprintf(file, "%s\\n", ${what});
}
`;

export function needing(...programs: string[]) {
  const missing = programs.find((program) => !findOnPath(program));
  beforeEach(({ skip }) => skip(missing !== undefined, `no ${missing} on PATH`));
}

export function stepsIn(session: Session) {
  const runPage = () => panelPage(session.page, "run");
  const statusItem = (text: string | RegExp) => session.page.locator(".statusbar-item", { hasText: text });
  return {
    runPage,
    statusItem,
    async show(name: string, text?: string) {
      const { sandbox, page } = session;
      await openFile(page, text === undefined ? path.join(sandbox.workspace, name) : sandbox.write(name, text));
    },
    expectPage: (selector = "body") =>
      expect.poll(async () => (await (await runPage()).locator(selector).allInnerTexts()).join("\n")),
    /** Waits until the programs of the folder have noted just these runs, and nothing runs any more. */
    async expectRuns(folder: string, runs: string[]) {
      const file = path.join(session.sandbox.workspace, folder, "ran.txt");
      await expect.poll(() => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [])).toEqual(runs);
      await statusItem(/Running|Building/).waitFor({ state: "hidden" });
    },
    async press(name: string | RegExp) {
      await (await runPage()).getByRole("button", { name, exact: true }).first().click();
    },
    /** Ctrl+F5 in a C++ file works once the file is known to be part of a CUDA program, which shows as a button. */
    async runWithKey() {
      await session.page
        .locator('.editor-group-container.active .editor-actions [aria-label*="Run"]')
        .first()
        .waitFor();
      await session.page.keyboard.press("Control+F5");
    },
    /** The mark of the terminal's task. It is an element only while there is one terminal. */
    terminalMark: (icon: "check" | "error") =>
      session.page.locator(`.part.panel .single-terminal-tab .codicon-${icon}`),
    async startAfresh() {
      await runCommand(session.page, "Notifications: Clear All Notifications");
      await runCommand(session.page, "View: Close All Editor Groups");
    },
  };
}
