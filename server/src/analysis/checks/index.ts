import type { Span } from "../../syntax/ir";
import type { Host } from "../host/host";
import type { Check, Surroundings } from "./check";
import { blockSizes } from "./block-sizes";
import { borrowed } from "./borrowed";
import { constants } from "./constants";
import { contents } from "./contents";
import { frees } from "./frees";
import { launchErrors } from "./launch-errors";
import { leaks } from "./leaks";
import { loops } from "./loops";
import { pitches } from "./pitches";
import { refusals } from "./refusals";
import { residence } from "./residence";
import { streams } from "./streams";
import { transfers } from "./transfers";
import { unallocated } from "./unallocated";
import { waits } from "./waits";

const CHECKS = [
  leaks,
  frees,
  transfers,
  residence,
  waits,
  launchErrors,
  loops,
  borrowed,
  blockSizes,
  contents,
  constants,
  streams,
  refusals,
  unallocated,
  pitches,
];

type FaultOf<Each> = Each extends Check<infer Found> ? Found : never;
export type HostFault = FaultOf<(typeof CHECKS)[number]>;

/** A fault that has yet to be confirmed. */
export interface Suspicion {
  readonly fault: HostFault;
  readonly check: Check<HostFault>;
}

/** Returns the list that fills as the host runs. */
export function startChecks(m: Host): Suspicion[] {
  const suspicions: Suspicion[] = [];
  const byPlace = new Map<Span, HostFault[]>();
  for (const check of CHECKS as Check<HostFault>[]) {
    const report = (fault: HostFault): void => {
      const here = byPlace.get(fault.span) ?? [];
      const isRepeat = here.some((other) => other.kind === fault.kind && (check.isSame?.(other, fault) ?? true));
      if (isRepeat || (m.isSupposing && !check.holdsIfSupposed?.(fault))) return;
      byPlace.set(fault.span, [...here, fault]);
      suspicions.push({ fault, check });
    };
    m.listen(check.start(m, report));
  }
  return suspicions;
}

export function confirmed(suspicions: readonly Suspicion[], surroundings: Surroundings): HostFault[] {
  return suspicions.flatMap(({ fault, check }) => {
    const verdict = check.confirm?.(fault, surroundings) ?? true;
    return verdict === true ? fault : verdict || [];
  });
}
