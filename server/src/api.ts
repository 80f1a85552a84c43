// The server's only door: the command line, the extension and the toolchain import nothing else of it.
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
  Assumption,
  Dim3,
  InspectionOptions,
  KernelArgument,
  Lane,
  LaunchPicture,
  MemorySpace,
  Picture,
} from "./analysis/summary";
export { hasDeviceCode, mentionsCuda } from "./features/cuda-text";
export { explanationOf, type ExplainedAccess, type ExplainedKernel, type Explanation } from "./features/explanation";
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
  DocumentKernel,
  InitializationOptions,
  Notifications,
  ParamsOf,
  Requests,
  ResultOf,
} from "./lsp/messages";
export { startServer } from "./lsp/server";
export { RULES } from "./rules";
export type { RuleInfo, Severity } from "./rules/finding";
export { rulePage } from "./rules/page";
export { decode, type Encoding } from "./source/decode";
export { lineText, positionAt, textAt, type SourceFile } from "./source/file";
export { readInclude, type Include } from "./source/include";
export { lexUncached } from "./source/lexer";
export { LIMITS } from "./source/limits";
export { closingParenthesis, endOfLine, startsDirective, type Token } from "./source/token";
export { newFindings, readBaseline, updateBaseline, type Baseline } from "./workspace/baseline";
export { checkFiles, type CheckOptions, type Report } from "./workspace/check";
export { complaintAboutDefine } from "./workspace/configuration";
export { replaceFile } from "./workspace/disk";
export { fixAll, safeFixOf } from "./workspace/fix";
export { inspectFile } from "./workspace/inspect";
export { currentLanguage, languageOfLocale, languageOfSystem, useLanguage } from "./workspace/language";
export { absolutePath, isWithin, withForwardSlashes } from "./workspace/paths";
export { countBySeverity, type Place, type PlacedFinding, type PlacedFix, type Problem } from "./workspace/results";
export { readRuleLevel, unknownRuleMessage, type RuleLevel } from "./workspace/rule-levels";
export { rulePageUri } from "./workspace/rule-pages";
export { createRunners } from "./workspace/runner";
export { runToEnd } from "./workspace/slices";
export { findTargets } from "./workspace/targets";
export { serveJobs } from "./workspace/thread";
export { countKernels, describeSkipping, skippedKernelsOf } from "./workspace/verdict";
export { createWorkspace, type Workspace } from "./workspace/workspace";
