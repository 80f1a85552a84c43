import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import { positionAt } from "../source/file";
import { allocationInLoop } from "./allocation-in-loop";
import { atomicContention } from "./atomic-contention";
import { bankConflict } from "./bank-conflict";
import { defaultStream } from "./default-stream";
import { devicePointerOnHost } from "./device-pointer-on-host";
import { divergentBarrier } from "./divergent-barrier";
import { doubleArithmetic } from "./double-arithmetic";
import { doubleFree } from "./double-free";
import { fullwidthCharacter } from "./fullwidth-character";
import { globalRace } from "./global-race";
import { hostPointerOnDevice } from "./host-pointer-on-device";
import { incompleteGrid } from "./incomplete-grid";
import { indexOverflow } from "./index-overflow";
import { invalidCall } from "./invalid-call";
import { invalidLaunch } from "./invalid-launch";
import { launchArguments } from "./launch-arguments";
import { launchInLoop } from "./launch-in-loop";
import { localMemory } from "./local-memory";
import { memcpyDirection } from "./memcpy-direction";
import { memoryLeak } from "./memory-leak";
import { misalignedAccess } from "./misaligned-access";
import { mismatchedFree } from "./mismatched-free";
import { missingBarrier } from "./missing-barrier";
import { missingBoundsCheck } from "./missing-bounds-check";
import { missingSync } from "./missing-sync";
import { misspeltName } from "./misspelt-name";
import { nonContiguousTensor } from "./non-contiguous-tensor";
import { outOfBounds } from "./out-of-bounds";
import { sizeMismatch } from "./size-mismatch";
import { smallBlock } from "./small-block";
import { streamRace } from "./stream-race";
import { syncInLoop } from "./sync-in-loop";
import { transferInLoop } from "./transfer-in-loop";
import { uncheckedLaunch } from "./unchecked-launch";
import { uncoalescedAccess } from "./uncoalesced-access";
import { uninitialisedRead } from "./uninitialised-read";
import { unusedResult } from "./unused-result";
import { useAfterFree } from "./use-after-free";
import { warpDivergence } from "./warp-divergence";
import { warpMask } from "./warp-mask";
import type { Finding } from "./finding";
import { SEVERITIES } from "./severity";
import type { Rule } from "./support/rule";

export const RULES: readonly Rule[] = [
  missingBoundsCheck,
  outOfBounds,
  incompleteGrid,
  indexOverflow,
  memoryLeak,
  doubleFree,
  useAfterFree,
  mismatchedFree,
  divergentBarrier,
  missingBarrier,
  globalRace,
  uncoalescedAccess,
  bankConflict,
  invalidLaunch,
  memcpyDirection,
  sizeMismatch,
  hostPointerOnDevice,
  devicePointerOnHost,
  missingSync,
  uncheckedLaunch,
  transferInLoop,
  syncInLoop,
  allocationInLoop,
  launchInLoop,
  uninitialisedRead,
  unusedResult,
  streamRace,
  warpMask,
  misalignedAccess,
  invalidCall,
  nonContiguousTensor,
  defaultStream,
  doubleArithmetic,
  warpDivergence,
  localMemory,
  smallBlock,
  atomicContention,
  fullwidthCharacter,
  misspeltName,
  launchArguments,
];

/** They advise on speed, and say nothing of whether the code is right. */
export const COST_RULES: readonly string[] = RULES.filter(({ group }) => group === "costs").map(({ id }) => id);

type Worded = ReturnType<Rule["findings"]>[number];

/** The gravest finding of each cause speaks for the others. */
function oneOfEachCause(findings: readonly Worded[]): Finding[] {
  const speakers = new Map<Worded["cause"], Worded[]>();
  return findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .filter((finding) => {
      const { rule, location, cause } = finding;
      const speaker = speakers
        .get(cause)
        ?.find((other) => other.rule === rule && other.location.file === location.file);
      if (speaker) speaker.related.push({ location, message: l10n.t("the same fault shows here") });
      else if (cause) speakers.set(cause, [...(speakers.get(cause) ?? []), finding]);
      return !speaker;
    });
}

/** A kernel is tried under several launches, and a line often repeats its fault. The gravest telling is kept. */
export function findingsOf(facts: ProgramFacts): Finding[] {
  const kept = new Map<string, Worded>();
  for (const finding of RULES.flatMap((rule) => rule.findings(facts))) {
    const { file, start } = finding.location;
    const key = `${finding.rule} ${file.path} ${positionAt(file, start).line} ${finding.subject}`;
    const other = kept.get(key);
    if (!other || SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(other.severity)) kept.set(key, finding);
  }
  return oneOfEachCause([...kept.values()]).sort((a, b) => a.location.start - b.location.start);
}
