// The toolchain's only door: the command line and the extension import nothing else of it.
export { build } from "./build/build";
export { isMissingFile } from "./build/explanations";
export { HEADER_FILE, PROJECT_FILE, SOURCE_FILE, TORCH_INCLUDE } from "./build/file-kinds";
export { cudaProgramsHolding } from "./build/main-files";
export { findProject, listTargets } from "./build/project";
export { buildAsText, diagnosticsAsText, explanationAsText } from "./build/text";
export { scriptLoading } from "./build/torch";
export type {
  BuildDiagnostic,
  BuildOptions,
  BuildRequest,
  BuildResult,
  BuiltProgram,
  Project,
  ProjectTarget,
} from "./build/types";
export { runDoctor } from "./doctor/doctor";
export { gpuStatus } from "./doctor/gpu-status";
export { reportAsMarkdown } from "./doctor/markdown";
export type { ChainLink, Check, CheckStatus, DoctorReport, VariableEntry } from "./doctor/report";
export { reportAsText } from "./doctor/text";
export { queryGpus, visibleGpus } from "./find/gpus";
export { terminalVariables } from "./find/toolkit-environment";
export { findToolkits } from "./find/toolkits";
export type { Explanation, Gpu, GpuProcess, GpuStatus, ToolchainChoice, Toolkit } from "./find/types";
export { compareVersions } from "./find/versions";
export { changedFiles } from "./git/changes";
export { describePlan } from "./harness/comparing";
export { checkKernelReportPath, readKernelReport, saveHarness, saveKernelReport } from "./harness/files";
export { whyNoGpu, type Bench } from "./harness/measuring";
export { pinKernelRun, pinnedKernelRun, unpinKernelRun } from "./harness/pins";
export type { Planning } from "./harness/planning";
export { harnessText, notesOnKeptFile } from "./harness/program";
export { runKernelAlone, type KernelRequest, type KernelResult } from "./harness/run-kernel";
export type { KernelCheck, KernelRun, OutputCheck, TunedVariant, Tuning } from "./harness/schema";
export { tuneKernel } from "./harness/tune";
export {
  checkVerdictOf,
  describeBandwidth,
  describeCheck,
  describeChoices,
  describeOutputCheck,
  describeSpeed,
  describeTiming,
  describeTuning,
  hasPassed,
  improvementIn,
  variantStatusLabel,
} from "./harness/verdicts";
export { SCRIPT_FILE } from "./python/interpreter";
export { deviceListing, kernelResources } from "./ptx/device-code";
export { listingLinesFor, listingOfKernels } from "./ptx/listing";
export type { DeviceCodeRequest, DeviceCodeResult, KernelResources, Listing } from "./ptx/types";
export { adviceFor, describeAdvice } from "./report/advice";
export { coverage, isGpuWork, TIME_PARTS, timeBreakdown, type TimePart } from "./report/breakdown";
export {
  compareReports,
  measurementOf,
  totalsOf,
  type Change,
  type Comparison,
  type Measurement,
} from "./report/compare";
export { describeCopyShare, describeCopySum } from "./report/copy-times";
export { wasCutShort } from "./report/emulation/problems";
export { fingerprint, isStale, type Sourced } from "./report/fingerprint";
export { historyEntryOf, type HistoryEntry } from "./report/history-entry";
export {
  describeChange,
  directionLabel,
  hostMemoryLabel,
  modeLabel,
  operationLabel,
  programLabel,
  rowLabel,
  timePartLabel,
} from "./report/labels";
export { kernelLabel, kernelLabeller } from "./report/kernel-labels";
export { hasSucceeded, toolFailureOf } from "./report/outcome";
export { describeBaselineProblem, describeGaps, describeOutcome, describeUnavailable } from "./report/outcome-text";
export { problemsOf, type RunProblem } from "./report/problems";
export { describeUnusedPin, whyNotCompared } from "./report/reference";
export { profileFigures, type RooflinePoint } from "./report/roofline";
export { speedupOf, type Speedup } from "./report/speedup";
export {
  copyStatistics,
  kernelStatistics,
  median,
  sourceNameOf,
  type CopyStatistics,
  type KernelStatistics,
} from "./report/statistics";
export {
  SANITIZER_TOOLS,
  type BaselineChoice,
  type Benchmark,
  type EmulatedAccess,
  type EmulatedKernel,
  type Emulation,
  type GlobalTraffic,
  type KernelProfile,
  type Occupancy,
  type Operation,
  type Outcome,
  type Profile,
  type Report,
  type RunMode,
  type SanitizerTool,
  type Site,
  type Trace,
} from "./report/types";
export {
  formatBandwidth,
  formatBytes,
  formatCount,
  formatDim3,
  formatDuration,
  formatFlops,
  formatNumber,
  formatPercent,
  volume,
} from "./report/units";
export { verdictOf, type RunVerdict } from "./report/verdict";
export { checkReplaceable, exportRun, type ExportKind } from "./run/exports";
export { historyFolder, historyKeyOf, openHistory, type History } from "./run/history";
export type { Console, PredictedKernel, RunOptions, RunProgress, RunTarget } from "./run/options";
export { readReportFile } from "./run/report-file";
export { runProgram } from "./run/run";
export { nodeSystem } from "./system/node";
export { runProcess } from "./system/process";
export { isFolder } from "./system/search";
export { joinSentences } from "./system/sentences";
export { commandLine, quote } from "./system/shell";
export type { Environment, ProcessRequest, ProcessResult, System } from "./system/system";
