// Tells a file's encoding from its bytes, where no byte order mark does.
import { isUtf8 } from "node:buffer";

/** GBK and GB2312 are subsets of GB18030. */
export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "gb18030" | "latin1";

/** So much of its beginning shows what kind of file it is. */
export const SAMPLE_LENGTH = 8192;
/** GBK puts the everyday characters below this first byte, and Latin-1 its small accented letters above. */
const FIRST_RARE_LEAD = 0xd8;

export function guessEncoding(bytes: Buffer): Encoding {
  const wide = guessUtf16(bytes.subarray(0, SAMPLE_LENGTH));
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
export function utf8Length(bytes: Buffer, at: number): number {
  const lead = bytes[at]!;
  const promised = utf8PromisedLength(lead);
  const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (promised < 2 || !isBetween(bytes[at + 1], low, high)) return 1;
  let length = 2;
  while (length < promised && isBetween(bytes[at + length], 0x80, 0xbf)) length++;
  return length;
}

export function gb18030Length(bytes: Buffer, at: number): number {
  if (!isBetween(bytes[at], 0x81, 0xfe)) return 1;
  const second = bytes[at + 1];
  if (isBetween(second, 0x40, 0xfe) && second !== 0x7f) return 2;
  const isLong = isBetween(second, 0x30, 0x39) && isBetween(bytes[at + 2], 0x81, 0xfe);
  return isLong && isBetween(bytes[at + 3], 0x30, 0x39) ? 4 : 1;
}
