// Reads and writes files, with a message for every way that can fail.
import * as l10n from "@vscode/l10n";
import {
  accessSync,
  chmodSync,
  closeSync,
  openSync,
  readSync,
  chownSync,
  constants,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { decodeText } from "../source/decode";
import { isNotebook } from "../source/embedding";
import { LimitError, LIMITS } from "../source/limits";
import { realPathOf, statOf } from "./paths";

export interface Refusal {
  readonly kind: "refused";
  /** Does not name the file. */
  readonly message: string;
}

/** A generated compile database can be far larger than any source file. */
const MAX_JSON_MEBIBYTES = 128;

/** `encoding` is the user's word for a file that is not UTF-8. */
export function readText(
  file: string,
  encoding?: string,
): { kind: "read"; text: string; hasUndecodedBytes?: boolean } | Refusal {
  try {
    const limit = isNotebook(file) ? "notebookBytes" : "fileBytes";
    if (sizeOfPlainFile(file) > LIMITS[limit]) throw new LimitError(limit);
    return { kind: "read", ...decodeText(readFileSync(file), encoding) };
  } catch (error) {
    return { kind: "refused", message: describeFileError(error) };
  }
}

export function textOrNothing(file: string): string | undefined {
  const read = readText(file);
  return read.kind === "read" ? read.text : undefined;
}

const SKIMMED_BYTES = 16 * 2 ** 20;

/**
 * The start of a file, not decoded, for a search for ASCII words in any encoding. Empty where there is no plain file,
 * and undefined where there is one that cannot be read.
 */
export function skim(file: string): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile()) return "";
  let descriptor: number | undefined;
  try {
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, isNotebook(file) ? LIMITS.notebookBytes : SKIMMED_BYTES));
    descriptor = openSync(file, "r");
    return bytes.toString("latin1", 0, readSync(descriptor, bytes)).replaceAll("\0", "");
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readJson(file: string): { kind: "read"; value: unknown } | Refusal {
  try {
    if (sizeOfPlainFile(file) > MAX_JSON_MEBIBYTES * 2 ** 20)
      throw new Error(l10n.t("The file is larger than the limit of {0} MiB.", MAX_JSON_MEBIBYTES));
    return { kind: "read", value: JSON.parse(decodeText(readFileSync(file)).text) };
  } catch (error) {
    const message = error instanceof SyntaxError ? l10n.t("The file is not valid JSON.") : describeFileError(error);
    return { kind: "refused", message };
  }
}

/** Reading a pipe or a device could take for ever. */
function sizeOfPlainFile(file: string): number {
  const stats = statSync(file);
  if (stats.isFile()) return stats.size;
  throw new Error(stats.isDirectory() ? l10n.t("This is a folder, not a file.") : l10n.t("This is not a plain file."));
}

/**
 * Leaves either the old content or all of the new. Follows links, and keeps the mode and the owner.
 * write-file-atomic would not do: it takes a short write, as on a full disk, for success.
 */
export function replaceFile(file: string, content: Uint8Array | string): void {
  const target = realPathOf(file);
  const old = statOf(target);
  if (old) {
    sizeOfPlainFile(target);
    // Renaming needs only the right to write in the folder, which would defeat a read-only mark.
    accessSync(target, constants.W_OK);
  }
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { flag: "wx", flush: true, mode: old?.mode });
    if (old) keepOwner(temporary, old.uid, old.gid);
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function keepOwner(file: string, user: number, group: number): void {
  try {
    chownSync(file, user, group);
  } catch {
    // Only root may give a file away. Anyone else becomes its owner, as when an editor saves.
  }
}

export function describeFileError(error: unknown): string {
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ENOENT":
    case "ENOTDIR":
      return l10n.t("No such file or folder.");
    case "EACCES":
    case "EPERM":
    case "EROFS":
      return l10n.t("Permission denied.");
    case "ELOOP":
      return l10n.t("This link is part of a cycle of links.");
    case "EISDIR":
      return l10n.t("This is a folder, not a file.");
    case "ENOSPC":
      return l10n.t("The disk is full.");
    case "EFBIG":
    case "EDQUOT":
      return l10n.t("The file would pass this user's limit on size.");
    default:
      return error instanceof Error ? error.message : String(error);
  }
}
