import * as l10n from "@vscode/l10n";
import type { Connection, ProgressToken } from "vscode-languageserver";

export interface Progress {
  readonly update: (done: number, total: number) => void;
  end(): void;
}

/** Under the client's token, or else under one of the server's, whose Cancel button aborts `work`. */
export async function showProgress(
  connection: Connection,
  token: ProgressToken | undefined,
  title: string,
  work: AbortController,
): Promise<Progress> {
  const own = token === undefined ? await connection.window.createWorkDoneProgress().catch(() => undefined) : undefined;
  own?.token.onCancellationRequested(() => work.abort());
  const reporter = own ?? connection.window.attachWorkDoneProgress(token);
  reporter.begin(title, 0, undefined, true);
  let shown = -1;
  return {
    update(done, total) {
      const percentage = Math.floor((100 * done) / total);
      if (percentage > shown) reporter.report(percentage, l10n.t("Checked {0} of {1} files", done, total));
      shown = percentage;
    },
    end: () => reporter.done(),
  };
}
