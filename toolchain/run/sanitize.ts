// The `sanitize` mode: the program runs once under each of compute-sanitizer's tools.
import * as l10n from "@vscode/l10n";
import { wasStopped } from "../report/outcome";
import { SANITIZER_TOOLS, type SanitizerFinding, type SanitizerTool } from "../report/types";
import { probe } from "../system/probe";
import type { Ending } from "../trace/collect";
import { sourceFilterOf } from "../trace/symbols";
import type { Job, Measured } from "./job";
import { parseSanitizerXml } from "./sanitizer-xml";
import { scriptChecking } from "./script-checking";
import { createStarter } from "./start";
import { findTool, runWithoutTool } from "./tools";

/** Each faulty thread makes a record, so the default of 100 would be used up by the first bad line. */
const MOST_RECORDS = 2000;
const TOOL_FAILURE = /^========= (?:Error|Internal Sanitizer Error): (?!process didn't terminate)(.+)$/m;

function toolArguments(help: string, tool: SanitizerTool, reportsCalls: boolean, saved: string, log: string): string[] {
  // Up to CUDA 12.2 a switch needs a value, which later ones would take for the program.
  const turnOn = (name: string): string[] => (help.includes(`${name} arg`) ? [name, "yes"] : [name]);
  // The sanitizer reads % in a file name as the start of a pattern.
  const literal = (path: string): string => path.replaceAll("%", "%%");
  return [
    ...["--tool", tool, ...turnOn("--xml"), "--save", literal(saved), "--log-file", literal(log)],
    ...["--print-limit", String(MOST_RECORDS)],
    // A program may compute or wait for input as long as it likes before it starts CUDA.
    ...["--launch-timeout", "0"],
    ...["--report-api-errors", reportsCalls ? "explicit" : "no"],
    // racecheck reports at the next wait, and loses all it has if a later kernel faults before that.
    ...(tool === "racecheck" ? turnOn("--force-blocking-launches") : []),
    // Later kernels are checked too.
    ...(tool === "memcheck" ? ["--destroy-on-device-error", "kernel"] : []),
  ];
}

export async function runSanitized(job: Job): Promise<Measured> {
  const { system, request } = job;
  const sanitizer = await findTool(job, "compute-sanitizer");
  if (!sanitizer) return runWithoutTool(job, { cause: "no-sanitizer" });
  const { stdout: help } = await probe(system, sanitizer, ["--help"], { env: job.env, signal: request.signal });
  if (help.includes("--tool") && !help.includes("--xml"))
    return runWithoutTool(job, {
      cause: "sanitizer-failed",
      detail: l10n.t("This compute-sanitizer is too old: it has no --xml. Install the one of CUDA 12 or later."),
    });
  const chosen = SANITIZER_TOOLS.filter(
    (tool) => !request.sanitizerTools?.length || request.sanitizerTools.includes(tool),
  );
  const start = createStarter(job, chosen.length > 1);
  const { env, filter, concerns } = job.script
    ? await scriptChecking(job, job.script)
    : { env: job.env, filter: sourceFilterOf(system, job.toolkit), concerns: () => true };

  const tools: SanitizerTool[] = [];
  const findings: SanitizerFinding[] = [];
  let isTruncated = false;
  let ending: Ending | undefined;
  for (const [index, tool] of chosen.entries()) {
    const [saved, log] = [system.path.join(job.folder, `${tool}.xml`), system.path.join(job.folder, `${tool}.log`)];
    request.onProgress?.({ kind: "running", step: index + 1, steps: chosen.length, tool });
    // A framework makes calls that fail by design, and raises an exception for the others.
    const reportsCalls = index === 0 && !job.script;
    const ended = await start({ env, tool: [sanitizer, ...toolArguments(help, tool, reportsCalls, saved, log)] });
    ending = { ...(ending ?? ended), ...(wasStopped(ended.outcome) && { outcome: ended.outcome }) };

    const [xml, logged] = await Promise.all([system.files.readText(saved), system.files.readText(log)]);
    const parsed = parseSanitizerXml(xml ?? "", tool, filter);
    findings.push(...parsed.findings.filter(concerns));
    isTruncated ||= parsed.records >= MOST_RECORDS;
    if (wasStopped(ended.outcome)) break;
    // racecheck's findings start with "Error:" too.
    const hasCheckedKernels = parsed.findings.some(({ kernel }) => kernel);
    const failure = hasCheckedKernels ? undefined : TOOL_FAILURE.exec(logged ?? "")?.[1];
    // Silence from a tool that did not work must not pass for a clean result.
    if (failure || !logged?.includes("SUMMARY")) {
      const sanitized = tools.length > 0 ? { tools, findings, isTruncated } : undefined;
      const unavailable = { cause: "sanitizer-failed", detail: failure ?? logged?.trim().slice(-500) } as const;
      return { outcome: ending.outcome, wallNs: ending.wallNs, sanitizer: sanitized, unavailable };
    }
    tools.push(tool);
  }
  return { outcome: ending!.outcome, wallNs: ending!.wallNs, sanitizer: { tools, findings, isTruncated } };
}
