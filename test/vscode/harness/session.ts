import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { startCodeServer, whyNoCodeServer, type CodeServer, type CodeServerOptions } from "./code-server";
import { createSandbox, type Sandbox } from "./sandbox";

interface SessionOptions extends CodeServerOptions {
  settings?: object;
  /** Runs before the editor starts. */
  prepare?: (sandbox: Sandbox) => void;
}

export interface Session {
  sandbox: Sandbox;
  editor: CodeServer;
  page: Page;
}

/** One editor for the tests of a `describe`, filled in before the first. Where there is none, each skips. */
export function useSession({ settings, prepare, ...options }: SessionOptions) {
  const session = {} as Session;
  let reason: string | undefined;

  beforeAll(async () => {
    reason = await whyNoCodeServer();
    if (reason) return;
    session.sandbox = await createSandbox(settings);
    prepare?.(session.sandbox);
    session.editor = await startCodeServer(session.sandbox, options);
    session.page = session.editor.page;
    await session.editor.open();
  });
  beforeEach(({ skip }) => skip(reason !== undefined, reason));
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    await session.page.screenshot({ path: `.vscode-test/failures/${task.name.replace(/\W+/g, "-")}.png` });
  });
  afterAll(async () => {
    await session.editor?.stop();
    session.sandbox?.remove();
  });
  return session;
}
