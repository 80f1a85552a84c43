import * as l10n from "@vscode/l10n";
import iconv from "iconv-lite";
import { guessEncoding, SAMPLE_LENGTH, type Encoding } from "./encoding";
import { checkFileSize } from "./limits";

export type { Encoding };

export interface DecodedText {
  /** With no BOM, and its line ends as saved. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasBom: boolean;
}

export const BOMS: ReadonlyMap<Encoding, Buffer> = new Map([
  ["utf-8", Buffer.from([0xef, 0xbb, 0xbf])],
  ["utf-16le", Buffer.from([0xff, 0xfe])],
  ["utf-16be", Buffer.from([0xfe, 0xff])],
  ["gb18030", Buffer.from([0x84, 0x31, 0x95, 0x33])],
]);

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

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === "utf-8" || encoding === "latin1") return bytes.toString(encoding);
  return iconv.decode(bytes, encoding, { stripBOM: false });
}

/** Those that no text holds many of. Tabs, line ends, form feeds, Ctrl+Z and escapes are not among them. */
// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTERS = /[\x00-\x08\x0e-\x19\x1c-\x1f]/g;

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const controls = sample.match(CONTROL_CHARACTERS)?.length ?? 0;
  return text.includes("\0") || controls > Math.max(2, sample.length / 50);
}
