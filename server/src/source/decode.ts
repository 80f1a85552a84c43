import * as l10n from "@vscode/l10n";
import { analyse } from "chardet";
import iconv from "iconv-lite";
import { isUtf8 } from "node:buffer";
import { checkFileSize } from "./limits";

/** A name that iconv-lite knows, in lower case. */
export type Encoding = string;

export interface DecodedText {
  /** With no BOM, and its line ends as saved. */
  readonly text: string;
  readonly encoding: Encoding;
  /** Some bytes are no characters in that encoding, and stand in the text as `UNDECODED`. */
  readonly hasUndecodedBytes: boolean;
}

export const UNDECODED = "\ufffd";

const SAMPLE_BYTES = 256 * 1024;
/** chardet judges the others by the English of the code, which says nothing about its few other bytes. */
const DETECTABLE = /^(?:UTF-(?:16|32)|GB18030|Big5|Shift_JIS|EUC-)/;
/** A sentence in one of those reaches this. */
const SURE = 80;
/** What UTF-8 with a few foreign bytes gets, and other text does not. */
const MOSTLY_UTF8 = 25;

/**
 * `declared` is the user's word for files that are not UTF-8.
 * Throws, with a message for the user, if the bytes are not text or are too many.
 */
export function decode(bytes: Uint8Array, declared?: Encoding): DecodedText {
  checkFileSize(bytes.length);
  return decodeText(bytes, declared);
}

/** For files that have a size limit of their own. */
export function decodeText(bytes: Uint8Array, declared?: Encoding): DecodedText {
  const encoding = encodingOf(bytes, declared).toLowerCase();
  const text = iconv.decode(bytes, encoding);
  if (looksBinary(text))
    throw new Error(l10n.t('The file is binary. If it is text, name its encoding as "encoding" in warpwise.json.'));
  return { text, encoding, hasUndecodedBytes: text.includes(UNDECODED) && !isUtf8(bytes) };
}

export function isKnownEncoding(name: string): boolean {
  // iconv-lite also takes "hex" and "base64".
  return iconv.encodingExists(name) && iconv.decode(iconv.encode("int a;", name), name) === "int a;";
}

function encodingOf(bytes: Uint8Array, declared: Encoding | undefined): Encoding {
  if (isUtf8(bytes) && !bytes.includes(0)) return "utf-8";
  const matches = analyse(bytes.subarray(0, SAMPLE_BYTES));
  const detected = matches.find(({ name, confidence }) =>
    name === "UTF-8" ? confidence >= MOSTLY_UTF8 : confidence >= SURE && DETECTABLE.test(name),
  )?.name;
  return detected?.startsWith("UTF") ? detected : (declared ?? detected ?? "utf-8");
}

/** Those that no text holds many of. Tabs, line ends, form feeds, Ctrl+Z and escapes are not among them. */
// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTERS = /[\x00-\x08\x0e-\x19\x1c-\x1f]/g;

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  const controls = sample.match(CONTROL_CHARACTERS)?.length ?? 0;
  return text.includes("\0") || controls > Math.max(2, sample.length / 50);
}
