import * as l10n from "@vscode/l10n";

export interface Progress {
  readonly update: (done: number, total: number) => void;
  clear(): void;
}

const FIRST_AFTER_MILLISECONDS = 500;
const THEN_EVERY_MILLISECONDS = 100;
const ERASE_LINE = "\r\x1b[K";

/** One line that rewrites itself. It shows only on a terminal, and only once the check has turned out to be long. */
export function createProgress(
  stream: Pick<NodeJS.WriteStream, "isTTY" | "write">,
  now: () => number = () => performance.now(),
): Progress {
  let next = now() + FIRST_AFTER_MILLISECONDS;
  let isShown = false;
  return {
    update(done, total) {
      if (!stream.isTTY || now() < next) return;
      next = now() + THEN_EVERY_MILLISECONDS;
      isShown = true;
      stream.write(ERASE_LINE + l10n.t("Checked {0} of {1} files", done, total));
    },
    clear() {
      if (isShown) stream.write(ERASE_LINE);
      isShown = false;
    },
  };
}
