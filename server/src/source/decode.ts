import * as l10n from "@vscode/l10n";
import iconv from "iconv-lite";
import { isUtf8 } from "node:buffer";
import { checkFileSize } from "./limits";

/** GBK and GB2312 are subsets of GB18030. */
export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "gb18030" | "latin1";

export interface DecodedText {
  /** With no BOM, and its line ends as saved. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasBom: boolean;
}

/** Puts `text` in place of a stretch of the decoded text, given in UTF-16 offsets. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const BOMS: ReadonlyMap<Encoding, Buffer> = new Map([
  ["utf-8", Buffer.from([0xef, 0xbb, 0xbf])],
  ["utf-16le", Buffer.from([0xff, 0xfe])],
  ["utf-16be", Buffer.from([0xfe, 0xff])],
  ["gb18030", Buffer.from([0x84, 0x31, 0x95, 0x33])],
]);

const SAMPLE_BYTES = 8192;
/** GBK puts the everyday characters below this first byte, and Latin-1 its small accented letters above. */
const FIRST_RARE_LEAD = 0xd8;

/** Throws, with a message for the user, if the bytes are not text or are too many. */
export function decode(bytes: Uint8Array): DecodedText {
  checkFileSize(bytes.length);
  const buffer = asBuffer(bytes);
  const marked = [...BOMS].find(([, bom]) => bom.equals(buffer.subarray(0, bom.length)));
  const encoding = marked?.[0] ?? guessEncoding(buffer);
  const text = decodeAs(buffer.subarray(marked?.[1].length ?? 0), encoding);
  if (looksBinary(text)) {
    throw new Error(l10n.t("The file is binary, or its encoding is not UTF-8, UTF-16, GBK or Latin-1."));
  }
  return { text, encoding, hasBom: marked !== undefined };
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

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === "utf-8" || encoding === "latin1") return bytes.toString(encoding);
  return iconv.decode(bytes, encoding, { stripBOM: false });
}

function encodeAs(text: string, encoding: Encoding): Buffer {
  const bytes = iconv.encode(text, encoding);
  if (decodeAs(bytes, encoding) === text) return bytes;
  throw new Error(l10n.t("The new text cannot be saved as {0}, so the file was left as it was.", encoding));
}

function guessEncoding(bytes: Buffer): Encoding {
  const wide = guessUtf16(bytes.subarray(0, SAMPLE_BYTES));
  if (wide) return wide;
  if (isUtf8(bytes) || isMostlyUtf8(bytes)) return "utf-8";
  return looksChinese(bytes) ? "gb18030" : "latin1";
}

/** Code is largely ASCII, which in UTF-16 has a zero in every other byte. */
function guessUtf16(sample: Buffer): Encoding | undefined {
  if (!sample.includes(0)) return undefined;
  let even = 0;
  let odd = 0;
  for (let index = 0; index + 1 < sample.length; index += 2) {
    if (sample[index] === 0) even++;
    if (sample[index + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < Math.max(sample.length / 32, 4 * Math.min(even, odd))) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/** UTF-8 with a few bytes from elsewhere. Text in another encoding seldom forms a valid three-byte character. */
function isMostlyUtf8(bytes: Buffer): boolean {
  let balance = 0;
  for (let at = 0; at < bytes.length;) {
    const length = utf8Length(bytes, at);
    if (bytes[at]! >= 0x80) balance += length === utf8PromisedLength(bytes[at]!) ? Number(length > 2) : -1;
    at += length;
  }
  return balance > 0;
}

/** An accented Latin letter with the letter after it is also a valid GBK pair, but hardly ever a common one. */
function looksChinese(bytes: Buffer): boolean {
  let common = 0;
  let rare = 0;
  let invalid = 0;
  for (let at = 0; at < bytes.length;) {
    const length = gb18030Length(bytes, at);
    if (length === 1) invalid += Number(bytes[at]! > 0x80);
    else if (bytes[at]! >= FIRST_RARE_LEAD && isLetter(bytes[at - 1])) rare++;
    else if (length === 4 || bytes[at + 1]! >= 0x80) common++;
    else if (isLetter(bytes[at - 1]) || (isLetter(bytes[at + 1]) && isLetter(bytes[at + 2]))) rare++;
    else if (!isLetter(bytes[at + 1])) common++;
    at += length;
  }
  return invalid + rare === 0 || common > invalid + rare / 2;
}

function isLetter(byte: number | undefined): boolean {
  return byte !== undefined && isBetween(byte | 0x20, 0x61, 0x7a);
}

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  let controls = 0;
  for (let index = 0; index < sample.length; index++) {
    const code = sample.charCodeAt(index);
    if (code < 9 || isBetween(code, 14, 25) || isBetween(code, 28, 31)) controls++;
  }
  return text.includes("\0") || controls > Math.max(2, sample.length / 50);
}

function isBetween(value: number | undefined, low: number, high: number): boolean {
  return value !== undefined && value >= low && value <= high;
}

/** 0 for a byte that starts no character. */
function utf8PromisedLength(lead: number): number {
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** The bytes that decode to one character, or to one replacement character. */
function utf8Length(bytes: Buffer, at: number): number {
  const lead = bytes[at]!;
  const promised = utf8PromisedLength(lead);
  const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (promised < 2 || !isBetween(bytes[at + 1], low, high)) return 1;
  let length = 2;
  while (length < promised && isBetween(bytes[at + length], 0x80, 0xbf)) length++;
  return length;
}

function gb18030Length(bytes: Buffer, at: number): number {
  if (!isBetween(bytes[at], 0x81, 0xfe)) return 1;
  const second = bytes[at + 1];
  if (isBetween(second, 0x40, 0xfe) && second !== 0x7f) return 2;
  const isLong = isBetween(second, 0x30, 0x39) && isBetween(bytes[at + 2], 0x81, 0xfe);
  return isLong && isBetween(bytes[at + 3], 0x30, 0x39) ? 4 : 1;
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
