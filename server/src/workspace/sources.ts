// The current text of every file: an editor's buffer if it is open, else what is on disk.
import { LRUCache } from "lru-cache";
import path from "node:path";
import { isNotebook } from "../source/embedding";
import type { SourceFile } from "../source/file";
import { limitMessage, LIMITS } from "../source/limits";
import { readNotebook } from "../source/notebook";
import { describeFileError, readText, type Refusal } from "./disk";
import { stampOf, statOf } from "./paths";

export type Loaded = { readonly kind: "read"; readonly file: SourceFile } | Refusal;

export interface Sources {
  /** Gives the same object for an unchanged file that is much in use, since the caches beneath go by identity. */
  load(file: string, encoding?: string): Loaded;
  /** For a text that is wanted once, and should push no other out of memory. */
  peek(file: string): Loaded;
  exists(file: string): boolean;
  /** Changes whenever the text may have. */
  stampOf(file: string): string;
  open(file: string, text: string): void;
  close(file: string): void;
  openFiles(): SourceFile[];
  /** Grows whenever a file is opened, edited or closed. */
  editCount(): number;
}

/** A kept text keeps its tokens too, which weigh some thirty times as much. */
const KEPT_CHARACTERS = 1_500_000;

/** `encodingOf` says how a file that is not UTF-8 was saved, where the one who loads it does not. */
export function createSources(encodingOf?: (file: string) => string | undefined): Sources {
  const buffers = new Map<string, { text: string; stamp: string }>();
  let edits = 0;
  const kept = new LRUCache<string, { stamp: string; encoding?: string; loaded: Loaded }>({
    maxSize: KEPT_CHARACTERS,
    // No one file may be too large to keep, or it would be read afresh at every edit of its user.
    sizeCalculation: ({ loaded }) =>
      Math.min(KEPT_CHARACTERS / 4, 500 + (loaded.kind === "read" ? loaded.file.text.length : 0)),
  });

  const currentStamp = (file: string): string => buffers.get(file)?.stamp ?? stampOf(statOf(file));

  function load(file: string, keeps: boolean, encoding = encodingOf?.(file)): Loaded {
    const stamp = currentStamp(file);
    const known = kept.get(file);
    if (known?.stamp === stamp && known.encoding === encoding) return known.loaded;
    const buffer = buffers.get(file);
    const read = buffer ? admitText(buffer.text) : readText(file, encoding);
    const loaded =
      read.kind === "read" ? asCode({ path: file, text: read.text, hasUndecodedBytes: read.hasUndecodedBytes }) : read;
    if (keeps) kept.set(file, { stamp, encoding, loaded });
    return loaded;
  }

  return {
    load: (file, encoding) => load(file, true, encoding),
    peek: (file) => load(file, false),
    exists: (file) => buffers.has(file) || (path.isAbsolute(file) && (statOf(file)?.isFile() ?? false)),
    stampOf: currentStamp,
    open(file, text) {
      if (buffers.get(file)?.text !== text) buffers.set(file, { text, stamp: `edit ${++edits}` });
    },
    close(file) {
      if (buffers.delete(file)) edits++;
    },
    editCount: () => edits,
    openFiles: () => [...buffers].map(([file, { text }]) => ({ path: file, text })),
  };
}

function asCode(file: SourceFile): Loaded {
  try {
    return { kind: "read", file: isNotebook(file.path) ? readNotebook(file) : file };
  } catch (error) {
    return { kind: "refused", message: describeFileError(error) };
  }
}

function admitText(text: string): ReturnType<typeof readText> {
  return text.length > LIMITS.fileBytes
    ? { kind: "refused", message: limitMessage("fileBytes") }
    : { kind: "read", text };
}
