// The server's only door: the command line, the extension and the toolchain import nothing else of it.
export type { Architecture } from "./analysis/architectures";
export {
  ARCHITECTURES,
  computeOccupancy,
  findArchitecture,
  occupancyCurve,
  type Occupancy,
  type OccupancyPoint,
} from "./analysis/occupancy";
export type {
  AccessOperation,
  AccessPicture,
  BufferPicture,
  ByteRange,
  ByteSet,
  Assumption,
  Dim3,
  InspectionOptions,
  KernelArgument,
  Lane,
  LaunchPicture,
  MemorySpace,
  Picture,
  Remainder,
} from "./analysis/summary";
export { describeCost, explainCost } from "./features/cost-text";
export { hasDeviceCode, mentionsCuda } from "./features/cuda-text";
export { explanationOf, type ExplainedAccess, type ExplainedKernel, type Explanation } from "./features/explanation";
export type { Planner } from "./features/harness/planner";
export { parseBlock } from "./features/harness/blocks";
export type {
  Application,
  Fill,
  HarnessEntry,
  HarnessOptions,
  HarnessPlan,
  Knob,
  PlannedBuffer,
  PlannedField,
  PlannedLaunch,
  PlannedScalar,
} from "./features/harness/types";
export { measuredCostOf, type MeasuredCost } from "./features/measured";
export { describeOccupancy } from "./features/occupancy-text";
export {
  bankOf,
  bytesUsed,
  deepestBank,
  freeDepth,
  SECTOR_BYTES,
  unitsTouched,
  WORD_BYTES,
  wordsByBank,
  type Touch,
  type Unit,
} from "./features/warp-memory";
export type {
  CheckWorkspaceResult,
  DocumentAccess,
  DocumentKernel,
  InitializationOptions,
  Notifications,
  ParamsOf,
  Requests,
  ResultOf,
} from "./lsp/messages";
export { serverFlags } from "./lsp/node-flags";
export { startServer } from "./lsp/server";
export { RULES } from "./rules";
export type { RuleInfo, Severity } from "./rules/finding";
export { rulePage } from "./rules/page";
export { applyEditsToBytes } from "./source/byte-edits";
export { decode, decodeText, UNDECODED, type Encoding } from "./source/decode";
export { CELL_LANGUAGES, isNotebook, isPythonFile, pythonHoldsCuda } from "./source/embedding";
export { lineText, positionAt, textAt, type SourceFile } from "./source/file";
export { readInclude, type Include } from "./source/include";
export { lexUncached } from "./source/lexer";
export { LIMITS } from "./source/limits";
export { PLATFORMS, type Platform } from "./source/platform";
export { closingParenthesis, endOfLine, startsDirective, type Token } from "./source/token";
export { findUndecodedText } from "./source/undecoded";
export {
  compareWithBaseline,
  readBaseline,
  updateBaseline,
  type Baseline,
  type Comparison,
} from "./workspace/baseline";
export { affectedBy } from "./workspace/changes";
export { checkFiles, type CheckOptions, type Report } from "./workspace/check";
export { splitCommand } from "./workspace/command-words";
export { complaintAboutDefine } from "./workspace/configuration";
export { describeFileError, replaceFile } from "./workspace/disk";
export { isCudaSource } from "./workspace/file-kinds";
export { createFingerprinter } from "./workspace/fingerprint";
export { countFixable, fixAll } from "./workspace/fix";
export { mayRaiseHints } from "./workspace/fix-check";
export { inspectFile } from "./workspace/inspect";
export { currentLanguage, languageOfLocale, languageOfSystem, useLanguage } from "./workspace/language";
export { byPlace } from "./workspace/merge";
export { absolutePath, ancestors, isWithin, realPathOf, statOf, withForwardSlashes } from "./workspace/paths";
export { locateEmbedded, type LocatedSource, type LocatedSources } from "./workspace/python-places";
export { openPlanner } from "./workspace/planning";
export { projectSettingsOf } from "./workspace/project-settings";
export {
  countBySeverity,
  placeOf,
  SEVERITIES,
  type Place,
  type PlacedFinding,
  type PlacedFix,
  type Problem,
} from "./workspace/results";
export { readRuleLevel, unknownRuleMessage, type RuleLevel } from "./workspace/rule-levels";
export { createRunners } from "./workspace/runner";
export { runToEnd } from "./workspace/slices";
export { findTargets, type Targets } from "./workspace/targets";
export { serveJobs } from "./workspace/thread";
export { countKernels, describeSkipping, noticesOf } from "./workspace/verdict";
export { createWorkspace, type Workspace } from "./workspace/workspace";
