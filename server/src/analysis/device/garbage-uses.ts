// Which uses of garbage are the kernel's fault, and not that of a value that had to be assumed.
import type { FunctionDeclaration } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import { simpleName } from "../interpreter/shapes";
import { GUESSED, NOT_OWN } from "../values/basis";
import { inLane } from "../values/lanes";
import { changesIn } from "../changes";
import type { BlockRun } from "./execution";
import { touchOf, type GarbageUse } from "./faults";
import { threadId, WARP_SIZE, type Access, type GarbageSink, type Trace } from "./trace";
import { meetsElsewhere } from "./warps";

/** Every store that the code has for this shared array was made, and no assumed value picked their threads or elements. */
function isFilledAlike({ sharedArrays, accesses }: Trace, load: Access): boolean {
  const { span, owner } = sharedArrays.find(({ memory }) => memory === load.memory) ?? {};
  if (!span || !owner || !contains(owner.span, span) || !load.memory.declared) return false;
  const own = accesses.filter(({ memory }) => memory === load.memory);
  const mentions = descendants(owner).filter((node) => node.kind === "name" && simpleName(node) === load.memory.name);
  return (
    mentions.every((mention) => own.some((access) => contains(access.span, mention.span))) &&
    own.every(({ basis, guards, round }) => !((basis | guards | (round?.basis ?? 0)) & NOT_OWN))
  );
}

function isCredible(kernel: FunctionDeclaration, trace: Trace, { origin, trust, localTrust }: GarbageSink): boolean {
  const { shape } = trace;
  // A mode or a flag that was assumed may be one that no caller passes.
  const isOwn = !(trust & GUESSED) && !(localTrust & NOT_OWN);
  if (origin.what === "variable") return isOwn || !changesIn(origin.owner).set.has(origin.declaration.name);
  if (origin.what === "absent-lane")
    return isOwn && !(shape.blockBasis & GUESSED) && !meetsElsewhere(trace, origin.name, origin.lane, origin.source);
  const { memory, basis, array, calls } = origin.access;
  if (origin.isUntouched && memory.space === "global") return !(localTrust & GUESSED);
  const { set, copied } = changesIn(kernel);
  if (origin.isUntouched && calls.length === 0 && !set.has(array) && !copied.has(array)) return true;
  return (isOwn || isFilledAlike(trace, origin.access)) && !((basis | shape.blockBasis) & GUESSED);
}

export function findGarbageUses(kernel: FunctionDeclaration, trace: BlockRun): GarbageUse[] {
  return trace.garbage
    .filter((use) => isCredible(kernel, trace, use))
    .map(({ origin, span: use, calls, lane, trust }): GarbageUse => {
      const common = { kind: "garbage", use, calls, user: threadId(trace, lane), basis: trust & NOT_OWN } as const;
      if (origin.what === "variable") {
        const { name, nameSpan } = origin.declaration;
        const isNeverSet = !changesIn(origin.owner).set.has(name);
        const source = { what: origin.what, span: nameSpan, name, isNeverSet };
        return { ...common, source, basis: isNeverSet ? 0 : common.basis };
      }
      const reader = threadId(trace, origin.lane);
      if (origin.what === "absent-lane")
        return {
          ...common,
          source: { what: origin.what, span: origin.span, reader, absent: origin.source % WARP_SIZE },
        };
      const { access, what, isUntouched } = origin;
      const offset = inLane(access.offset, origin.lane);
      const touch = touchOf(access, reader, Number.isNaN(offset) ? access.origin : offset);
      const isUpdated = trace.accesses.some((other) => other.memory === access.memory && other.isUpdate);
      const source = { what, span: touch.span, touch, isUntouched, isUpdated, isByData: Number.isNaN(offset) };
      return { ...common, source, basis: isUntouched ? 0 : (trust | access.basis) & NOT_OWN };
    });
}
