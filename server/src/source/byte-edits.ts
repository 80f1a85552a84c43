// Makes edits to a decoded text in the bytes that it was decoded from.
import * as l10n from "@vscode/l10n";
import iconv from "iconv-lite";
import { asBuffer, BOMS, decode, decodeAs } from "./decode";
import { gb18030Length, utf8Length, type Encoding } from "./encoding";

/** Puts `text` in place of a stretch of the decoded text, given in UTF-16 offsets. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Every byte outside the edits stays as it was, even one that is not valid in the file's encoding. */
export function applyEditsToBytes(bytes: Uint8Array, edits: readonly TextEdit[]): Uint8Array {
  const { text, encoding, hasBom } = decode(bytes);
  const buffer = asBuffer(bytes);
  const byteOffsetOf = byteOffsetFinder(buffer, encoding, hasBom ? BOMS.get(encoding)!.length : 0);
  const pieces: Uint8Array[] = [];
  let copiedBytes = 0;
  let previousEnd = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < previousEnd || edit.end < edit.start || edit.end > text.length) {
      throw new Error(l10n.t("The edits overlap or lie outside the file, so it was left as it was."));
    }
    pieces.push(buffer.subarray(copiedBytes, byteOffsetOf(edit.start)), encodeAs(edit.text, encoding));
    copiedBytes = byteOffsetOf(edit.end);
    previousEnd = edit.end;
  }
  return Buffer.concat([...pieces, buffer.subarray(copiedBytes)]);
}

function encodeAs(text: string, encoding: Encoding): Buffer {
  const bytes = iconv.encode(text, encoding);
  if (decodeAs(bytes, encoding) === text) return bytes;
  throw new Error(l10n.t("The new text cannot be saved as {0}, so the file was left as it was.", encoding));
}

/** Turns offsets in the text, asked for in rising order, into offsets in the bytes. */
function byteOffsetFinder(bytes: Buffer, encoding: Encoding, textStart: number): (offset: number) => number {
  if (encoding === "latin1") return (offset) => offset;
  if (encoding === "utf-16le" || encoding === "utf-16be") return (offset) => textStart + 2 * offset;
  const lengthAt = encoding === "utf-8" ? utf8Length : gb18030Length;
  let at = textStart;
  let units = 0;
  return (offset) => {
    while (units < offset && at < bytes.length) {
      const length = lengthAt(bytes, at);
      units += length === 4 ? decodeAs(bytes.subarray(at, at + length), encoding).length : 1;
      at += length;
    }
    return at;
  };
}
