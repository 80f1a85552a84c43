// Makes edits to a decoded text in the bytes that it was decoded from.
import * as l10n from "@vscode/l10n";
import iconv from "iconv-lite";
import { decodeText, type Encoding } from "./decode";

/** Puts `text` in place of a stretch of the decoded text, given in UTF-16 offsets. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Of one character, in bytes. */
const LENGTHS = [4, 3, 2, 1];

/** Every byte outside the edits stays as it was, even one that is not valid in the file's encoding. */
export function applyEditsToBytes(bytes: Uint8Array, edits: readonly TextEdit[], declared?: Encoding): Uint8Array {
  const { encoding, text: unmarked } = decodeText(bytes, declared);
  const read = (part: Uint8Array): string => iconv.decode(part, encoding, { stripBOM: false });
  const write = (text: string): Buffer => iconv.encode(text, encoding, { addBOM: false });
  const whole = read(bytes);
  const mark = whole.length - unmarked.length;
  const pieces: Uint8Array[] = [];
  let expected = "";
  let at = 0;
  let offset = 0;

  function take(end: number): Uint8Array {
    const from = at;
    for (const line of whole.slice(offset, end).split(/(?<=\n)/)) {
      const saved = write(line);
      if (saved.equals(bytes.subarray(at, at + saved.length))) at += saved.length;
      else for (const character of line) at += LENGTHS.find((n) => read(bytes.subarray(at, at + n)) === character) ?? 1;
    }
    offset = end;
    return bytes.subarray(from, at);
  }

  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (mark + start < offset || end < start || end > unmarked.length) {
      throw new Error(l10n.t("The edits overlap or lie outside the file, so it was left as it was."));
    }
    expected += whole.slice(offset, mark + start) + text;
    pieces.push(take(mark + start), write(text));
    take(mark + end);
  }
  const edited = Buffer.concat([...pieces, bytes.subarray(at)]);
  if (read(edited) === expected + whole.slice(offset)) return edited;
  throw new Error(l10n.t("The new text cannot be saved as {0}, so the file was left as it was.", encoding));
}
