// Lines up the chunks of nvcc's two passes, so that what both read alike is parsed once.
import type { Side } from "../source/platform";
import type { Token } from "../source/token";
import { hashOf, hasTexts, textsOf } from "./chunk-cache";
import type { Chunk } from "./chunker";
import { HEAD_REACH } from "./heads";
import type { Declaration } from "./ir";
import type { Pass } from "./pass";

export interface SidedChunk extends Pick<Pass, "source" | "tokens"> {
  readonly chunk: Chunk;
  /** Absent where both passes read it. */
  readonly side?: Side;
}

export interface SidedDeclaration {
  readonly declaration: Declaration;
  readonly from: SidedChunk;
}

/** The device's chunks in their order, with those that only the host reads among them. */
export function lineUp(device: Pass, host: Pass | undefined): SidedChunk[] {
  const sided = ({ source, tokens }: Pass, chunk: Chunk, side?: Side): SidedChunk => ({ source, tokens, chunk, side });
  if (!host) return device.chunks.map((chunk) => sided(device, chunk));

  const lastWithHash = new Map<number, number>();
  device.chunks.forEach((chunk, index) => lastWithHash.set(hashOf(device.tokens, chunk), index));
  const lined: SidedChunk[] = [];
  let next = 0;
  let ofHost: SidedChunk[] = [];
  for (const chunk of host.chunks) {
    const twin = findTwin(chunk, next, lastWithHash.get(hashOf(host.tokens, chunk)) ?? -1);
    if (twin >= 0) {
      catchUp(twin);
      lined.push(sided(device, device.chunks[next++]!));
    } else if (!isForDeviceOnly(host, chunk)) ofHost.push(sided(host, chunk, "host"));
  }
  catchUp(device.chunks.length);
  return lined;

  /** The device's come first, since host code may name its kernels. */
  function catchUp(end: number): void {
    while (next < end) lined.push(sided(device, device.chunks[next++]!, "device"));
    if (ofHost.length === 0) return;
    for (const each of ofHost) lined.push(each);
    ofHost = [];
  }

  function findTwin(chunk: Chunk, from: number, last: number): number {
    for (let index = from; index <= last; index++) {
      const other = device.chunks[index]!;
      const isAlike =
        other.content.hash === chunk.content.hash &&
        other.isCut === chunk.isCut &&
        (other.namespaces === chunk.namespaces || other.namespaces.join() === chunk.namespaces.join());
      if (isAlike && hasTexts(host!.tokens, chunk, textsOf(device.tokens, other))) return index;
    }
    return -1;
  }
}

function headOf(tokens: readonly Token[], { start, end, content }: Chunk): readonly string[] {
  if (content.head) return content.head;
  const head: string[] = [];
  for (let index = start; index < Math.min(end, start + HEAD_REACH) && tokens[index]!.text !== "{"; index++)
    head.push(tokens[index]!.text);
  return (content.head = head);
}

/** A kernel, or a function that only the device can call: the host's reading of it is never run. */
function isForDeviceOnly({ tokens }: Pass, chunk: Chunk): boolean {
  const head = headOf(tokens, chunk);
  return (head.includes("__global__") || head.includes("__device__")) && !head.includes("__host__");
}

/** The one side whose reading of a function counts. Device code may evaluate a plain `constexpr` function too. */
function homeOf({ declaration, from }: SidedDeclaration): Side | undefined {
  if (declaration.kind !== "function" || declaration.space === "host-device") return undefined;
  if (declaration.space !== "host") return "device";
  return headOf(from.tokens, from.chunk).includes("constexpr") ? undefined : "host";
}

/** The two lists of a `TranslationUnit`. */
export function listsOf(all: readonly SidedDeclaration[]): Record<"declarations" | "hostDeclarations", Declaration[]> {
  const keyOf = ({ kind, scope, name }: Declaration): string => `${kind} ${scope.join("::")} ${name}`;
  const keys = { device: new Set<string>(), host: new Set<string>() };
  for (const { declaration, from } of all) if (from.side) keys[from.side].add(keyOf(declaration));
  const listFor = (side: Side): Declaration[] => {
    const list: Declaration[] = [];
    for (const each of all) {
      const { declaration, from } = each;
      // What one side alone declares does the other no harm, and so the lists can mostly be one.
      const reader = from.side && (homeOf(each) ?? (keys[side].has(keyOf(declaration)) ? side : from.side));
      if (reader === from.side) list.push(declaration);
    }
    return list;
  };
  const declarations = listFor("device");
  const hostDeclarations = keys.host.size > 0 ? listFor("host") : declarations;
  const isSame =
    declarations.length === hostDeclarations.length && declarations.every((each, i) => each === hostDeclarations[i]);
  return { declarations, hostDeclarations: isSame ? declarations : hostDeclarations };
}
