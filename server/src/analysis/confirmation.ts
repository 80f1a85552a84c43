// Some host faults hold only if a kernel, or the rest of the program, does a certain thing. This settles them.
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import type { ByteRange } from "./device/trace";
import type { Trial } from "./facts";
import { TAKES_OWNERSHIP } from "./host/call-names";
import { namesReleasedBy, type LookUp } from "./host/escapes";
import type { BufferUse, HostFault, Leak } from "./host/faults";
import { storesArgument, useOfInnerPointer } from "./host/kernel-pointers";
import { lastPartOf } from "./host/naming";
import { namesIn, onceEach } from "./interpreter/shapes";
import { volume, type Launch } from "./scenario";

export interface Context {
  readonly unit: TranslationUnit;
  readonly functions: readonly FunctionDeclaration[];
  readonly trialOf: (launch: Launch) => Trial | undefined;
}

/** A launch this small leaves nearly all of any GPU idle. */
const SMALL_LAUNCH_THREADS = 8192;

/** Finds a unit's declarations by name, methods included. */
export const lookUpIn: (unit: TranslationUnit) => LookUp = onceEach((unit) => {
  const byName = new Map<string, Declaration[]>();
  for (const each of unit.declarations.flatMap((top) => (top.kind === "record" ? [top, ...top.members] : [top])))
    if (!byName.get(each.name)?.push(each)) byName.set(each.name, [each]);
  return (name) => byName.get(name) ?? [];
});

export function definitionsOf(unit: TranslationUnit, name: string): FunctionDeclaration[] {
  return lookUpIn(unit)(name).filter((each): each is FunctionDeclaration => each.kind === "function" && !!each.body);
}

/** Whether a kernel that was given the buffer leaves a pointer to it in device memory. */
export function isStoredByKernel(unit: TranslationUnit, { kernelUses }: Leak): boolean {
  return kernelUses.some((use) =>
    definitionsOf(unit, use.kernel).some((kernel) => storesArgument(lookUpIn(unit), kernel, use.position)),
  );
}

/** Some function frees most of the buffers that were allocated along with this one, and never mentions it. */
function isForgotten(functions: readonly FunctionDeclaration[], leak: Leak): boolean {
  const { holders, siblings = [] } = leak;
  // The function that allocates them frees some when it fails half-way.
  const cleaners = functions.filter(
    (declaration) =>
      declaration.name !== leak.function &&
      2 * siblings.filter((name) => namesReleasedBy(declaration).has(name)).length > siblings.length,
  );
  return cleaners.length > 0 && !cleaners.some((declaration) => holders.some((name) => namesIn(declaration).has(name)));
}

function isLeak({ unit, functions }: Context, leak: Leak): boolean {
  const { holders, isStillOwned, siblings, span } = leak;
  const name = lastPartOf(leak.name);
  // A checking macro that throws is how the program gives up.
  if (leak.how === "throw" && !unit.isEditable(leak.exit)) return false;
  if (leak.mayComeBack && isStoredByKernel(unit, leak)) return false;
  const isReleased = (holder: string): boolean => functions.some((each) => namesReleasedBy(each).has(holder));
  if (isStillOwned && (!name || [name, ...holders].some(isReleased))) return false;
  if (siblings && !isForgotten(functions, leak)) return false;
  // Code that an `#if` left out may be where it is freed.
  const { file, start } = unit.locate(span);
  const skipped = unit.namesInSkippedCode.filter(({ location }) => location.file === file && location.start > start);
  return !skipped.some(
    (entry, i) =>
      entry.name === name && skipped.slice(Math.max(0, i - 3), i).some((before) => TAKES_OWNERSHIP.test(before.name)),
  );
}

/** Undefined if the kernel could not be run. */
function writes({ trialOf }: Context, { launch, buffer }: BufferUse): boolean | undefined {
  const trial = trialOf(launch);
  if (!trial || trial.run.isCutShort) return undefined;
  if (typeof buffer === "string") return trial.run.footprints.get(`managed ${buffer}`)?.written !== undefined;
  return [...trial.case.buffers].some(([key, { id }]) => id === buffer && trial.run.footprints.get(key)?.written);
}

function overlap(a: ByteRange | undefined, b: ByteRange | undefined): boolean {
  return a !== undefined && b !== undefined && a[0] < b[1] && b[0] < a[1];
}

function couldBeOneLaunch({ trialOf }: Context, launches: readonly [Launch, Launch]): boolean {
  const [a, b] = launches.map((launch) => trialOf(launch)?.run);
  if (!a || !b || volume(a.shape.grid) * volume(a.shape.block) > SMALL_LAUNCH_THREADS) return false;
  const footprints = [...a.footprints].map(([key, first]) => [first, b.footprints.get(key)] as const);
  const isSameBuffers = [...trialOf(launches[0])!.case.buffers].every(
    ([key, { id }]) => trialOf(launches[1])!.case.buffers.get(key)?.id === id,
  );
  const interferes = footprints.some(
    ([first, second]) => overlap(first.written, second?.touched) || overlap(first.touched, second?.written),
  );
  return isSameBuffers && !interferes && footprints.some(([first]) => first.written);
}

export function isConfirmed(context: Context, fault: HostFault): boolean {
  switch (fault.kind) {
    case "leak":
      return isLeak(context, fault);
    case "inner-host-pointer": {
      const kernels = definitionsOf(context.unit, fault.kernel);
      return kernels.length > 0 && kernels.every((kernel) => useOfInnerPointer(kernel, fault.position, fault.field));
    }
    case "missing-sync":
      return !fault.ifWritten || writes(context, fault.ifWritten) === true;
    case "loop-waste":
      if (fault.ifIndependent) return couldBeOneLaunch(context, fault.ifIndependent);
      return (fault.unlessWritten ?? []).every((use) => writes(context, use) === false);
    default:
      return true;
  }
}
