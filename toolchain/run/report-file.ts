import * as l10n from "@vscode/l10n";
import fs from "node:fs/promises";
import { decodeText, replaceFile } from "../../server/src/api";
import { parseReport } from "../report/parse";
import type { Report } from "../report/types";
import { formatBytes } from "../report/units";

/** Ten times a report with a full timeline. */
const LARGEST_REPORT_BYTES = 128 << 20;

function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") return l10n.t("There is no such file or folder.");
  if (code === "EISDIR") return l10n.t("This is a folder.");
  return code === "EACCES" || code === "EPERM" ? l10n.t("Permission was denied.") : message;
}

export async function readReportText(path: string): Promise<string> {
  if ((await fs.stat(path)).size > LARGEST_REPORT_BYTES)
    throw new Error(l10n.t("It is larger than a report can be ({0}).", formatBytes(LARGEST_REPORT_BYTES)));
  return decodeText(await fs.readFile(path)).text;
}

/** Throws an Error that names the file and the cause. */
export async function readReportFile(path: string): Promise<Report> {
  try {
    return parseReport(await readReportText(path));
  } catch (error) {
    throw new Error(l10n.t("Cannot open {0}: {1}", path, reasonOf(error)), { cause: error });
  }
}

/** The file is replaced whole or not at all. Throws an Error that names the file and the cause. */
export async function writeTextFile(path: string, text: string): Promise<void> {
  try {
    const existing = await fs.stat(path).catch(() => undefined);
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) await fs.writeFile(path, text);
    else replaceFile(path, text);
  } catch (error) {
    throw new Error(l10n.t("Cannot write {0}: {1}", path, reasonOf(error)), { cause: error });
  }
}
