// Finds the PTX in an executable or a library. nvcc keeps each file's GPU code in a container, its "fat binary".
import { USUAL_ARCHITECTURE } from "./architecture";

export interface FatBinary {
  /** As host/modules.h computes it from the container that the program registers. */
  readonly id: string;
  readonly ptx: string;
  readonly architecture: number;
  /** Compiled with -rdc, so that it links with the others of its file. */
  readonly isRelocatable: boolean;
}

/** The magic number, version 1, and a header of 16 bytes. */
const CONTAINER_START = Buffer.from("50ed55ba01001000", "hex");
const CONTAINER_HEADER_BYTES = 16;
/** Where an entry's header keeps its fields. */
const ENTRY = { kind: 0, headerBytes: 4, bytes: 8, architecture: 28, end: 32 };
const KIND_PTX = 1;

function identify(content: Buffer): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < content.length; index++) hash = Math.imul(hash ^ content[index]!, 0x01000193);
  return `${content.length}-${hash >>> 0}`;
}

function* plainPtxIn(content: Buffer): Generator<Omit<FatBinary, "id">> {
  for (let start = 0; start + ENTRY.end <= content.length;) {
    const entry = content.subarray(start);
    const [headerBytes, bytes] = [entry.readUInt32LE(ENTRY.headerBytes), Number(entry.readBigUInt64LE(ENTRY.bytes))];
    if (headerBytes < ENTRY.end) return;
    start += headerBytes + bytes;
    if (entry.readUInt16LE(ENTRY.kind) !== KIND_PTX) continue;
    const text = entry.subarray(headerBytes, headerBytes + bytes);
    // What is compressed was built elsewhere, as the toolkit's own device library is.
    if (!/^(?:\s|\/\/.*\n)*\.version/.test(text.toString("latin1", 0, 4096))) continue;
    yield {
      ptx: text.toString("utf8", 0, text.includes(0) ? text.indexOf(0) : undefined),
      architecture: entry.readUInt32LE(ENTRY.architecture),
      isRelocatable: entry.subarray(0, headerBytes).includes("--compile-only"),
    };
  }
}

/** Of several architectures, it takes the first from the usual one on, or else the last. */
export function fatBinariesIn(bytes: Uint8Array): FatBinary[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const found: FatBinary[] = [];
  for (let at = file.indexOf(CONTAINER_START); at >= 0; at = file.indexOf(CONTAINER_START, at + 1)) {
    const start = at + CONTAINER_HEADER_BYTES;
    if (start > file.length) break;
    const content = file.subarray(start, start + Number(file.readBigUInt64LE(at + CONTAINER_START.length)));
    const all = [...plainPtxIn(content)].sort((a, b) => a.architecture - b.architecture);
    const chosen = all.find(({ architecture }) => architecture >= USUAL_ARCHITECTURE) ?? all.at(-1);
    if (chosen) found.push({ ...chosen, id: identify(content) });
  }
  return found;
}
