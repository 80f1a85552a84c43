// Names for the parts of a report, whose fields are in schema/. Nothing in this folder imports Node, so the panel can
// use all of it.
import type { dim3, Parsed, siteSchema } from "./schema/fields";
import type { reportSchema } from "./schema/report";

export { SANITIZER_KINDS, SANITIZER_TOOLS } from "./schema/measures";
export { REPORT_FORMAT, REPORT_VERSION } from "./schema/report";
export { CALL_ROLES, COPY_DIRECTIONS } from "./schema/trace";

export type Dim3 = Parsed<typeof dim3>;
export type Site = Parsed<typeof siteSchema>;

export type Report = Parsed<typeof reportSchema>;
export type RunMode = Report["mode"];
export type Program = Report["program"];
export type Outcome = Report["outcome"];
export type Unavailable = NonNullable<Report["unavailable"]>;

export type Trace = NonNullable<Report["trace"]>;
export type Device = Trace["devices"][number];
export type Row = Trace["rows"][number];
export type Events = Trace["events"];
export type OmittedEvents = Trace["omitted"][number];
export type Failure = Trace["failures"][number];
export type Allocations = Trace["leaks"][number];
export type Launch = Trace["unawaited"][number];

export type Operation = Trace["operations"][number];
export type KernelOperation = Extract<Operation, { kind: "kernel" }>;
export type CopyOperation = Extract<Operation, { kind: "copy" }>;
export type CallOperation = Extract<Operation, { kind: "call" }>;
export type Occupancy = NonNullable<KernelOperation["occupancy"]>;
export type CopyDirection = CopyOperation["direction"];

export type Benchmark = NonNullable<Report["benchmark"]>;
export type SanitizerResult = NonNullable<Report["sanitizer"]>;
export type SanitizerFinding = SanitizerResult["findings"][number];
export type SanitizerTool = SanitizerFinding["tool"];
export type Profile = NonNullable<Report["profile"]>;
export type KernelProfile = Profile["kernels"][number];
export type GlobalTraffic = NonNullable<KernelProfile["loads"]>;
export type Baseline = NonNullable<Report["baseline"]>;
export type BaselineChoice = Pick<Baseline, "kind" | "name">;

export type Emulation = NonNullable<Report["emulation"]>;
export type EmulatedKernel = Emulation["kernels"][number];
export type EmulatedAccess = Emulation["accesses"][number];
export type EmulatedFinding = Emulation["findings"][number];
