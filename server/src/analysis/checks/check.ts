// A check hears the effects of one host run. It keeps its own state, in ledgers where paths matter.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import type { Listener } from "../host/effects";
import type { GarbageUse } from "../device/faults";
import type { Reach } from "../device/reach";
import type { Bytes } from "../values/ranges";
import type { Host } from "../host/host";
import type { Launch } from "../scenario";
import type { Trial } from "../trials";

export interface Fault {
  readonly kind: string;
  readonly span: Span;
}

export type Report<Found extends Fault> = (fault: Found) => void;

/** The rest of the program. A run outlives edits to it, so only `confirm` may look. */
export interface Surroundings {
  readonly unit: TranslationUnit;
  readonly functions: readonly FunctionDeclaration[];
  /** Whether other code of the project calls the function. */
  readonly isCalled: (declaration: FunctionDeclaration) => boolean;
  readonly trials: readonly Trial[];
  /** It runs the kernel if the launch is not among the trials. */
  readonly trialOf: (launch: Launch) => Trial | undefined;
  /** These run the kernel again. */
  readonly reachOf: (trial: Trial) => ReadonlyMap<string, Reach> | undefined;
  readonly useOf: (trial: Trial, key: string, unwritten: Bytes) => GarbageUse | undefined;
}

export interface Check<Found extends Fault> {
  start(m: Host, report: Report<Found>): Listener;
  /** A loop or a second caller meets a fault again. By default, all of one kind at one place are the same. */
  isSame?(a: Found, b: Found): boolean;
  /** Whether it counts in code that only a caller out of sight would run. */
  holdsIfSupposed?(fault: Found): boolean;
  /** For a fault that holds only if a kernel, or some other function, does a certain thing. It may add the witness. */
  confirm?(fault: Found, surroundings: Surroundings): Found | boolean;
}

/** A launch's use of a buffer. Whether the kernel writes it is known only once the kernel has been run. */
export interface BufferUse {
  readonly launch: Launch;
  /** A buffer's id, or the name of a `__managed__` variable. */
  readonly buffer: number | string;
}

/** Undefined if the kernel could not be run. */
export function kernelWrites({ trialOf }: Surroundings, { launch, buffer }: BufferUse): boolean | undefined {
  const trial = trialOf(launch);
  if (!trial || trial.run.isCutShort) return undefined;
  if (typeof buffer === "string") return trial.run.footprints.get(`managed ${buffer}`)?.written !== undefined;
  return [...trial.case.buffers].some(([key, { id }]) => id === buffer && trial.run.footprints.get(key)?.written);
}
