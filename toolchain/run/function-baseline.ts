// Times one host function with no change to its source: gcc calls a hook as it enters and leaves that function, and
// client/tracer/function_timer.cpp supplies the hook.
import { build } from "../build/build";
import type { BuildRequest, BuiltProgram } from "../build/types";
import { sourceNameOf, sum } from "../report/statistics";
import type { Baseline } from "../report/types";
import { variable, withFoldersFirst, withVariables } from "../system/environment";
import { shortName } from "../trace/kernel-names";
import { functionTimerLibrary } from "../trace/libraries";
import { findBinaryTool } from "../trace/symbols";
import { libraryRequestFor } from "./injection";
import { recordFolder, whereProgramSees, type Job } from "./job";

const NAME_CHARACTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"];
const INSTRUMENT = "-Xcompiler=-finstrument-functions";

/**
 * A hook in every helper would slow the baseline and flatter the GPU. gcc can only be told what to leave out, by
 * parts of names; so leave out each letter, and each pair of letters, that the wanted names lack.
 */
export function exclusionsSparing(names: readonly string[]): string[] {
  const isUsed = (part: string): boolean => names.some((name) => name.includes(part));
  const used = NAME_CHARACTERS.filter(isUsed);
  return [...NAME_CHARACTERS, ...used.flatMap((first) => used.map((second) => first + second))].filter(
    (part) => !isUsed(part),
  );
}

/** From the output of `nm -C`: the functions that `wanted` names, with or without their scope and template arguments. */
export function functionsNamed(symbols: string, wanted: string): { address: string; name: string }[] {
  return [...symbols.matchAll(/^([0-9a-f]+) [TtWw] (.+)$/gm)]
    .filter(([, , signature]) => signature!.includes(sourceNameOf(wanted)) && !signature!.includes("[clone "))
    .map(([, address, signature]) => ({ address: address!, name: shortName(signature!) }))
    .filter(({ name }) => [name, name.replace(/<.*>$/, ""), sourceNameOf(name)].includes(wanted));
}

/** The job for a build of the program in which the function is timed, or why there can be none. */
export async function timeFunction(
  job: Job,
  request: BuildRequest,
  name: string,
): Promise<Job | NonNullable<Baseline["problem"]>> {
  const { system } = job;
  const [nm, compiling] = await Promise.all([findBinaryTool(system, "nm", job.toolkit), libraryRequestFor(job)]);
  if (!nm || "cause" in compiling || compiling.compiler.kind !== "gcc" || request.project) return "unsupported";

  const buildWith = async (
    ...flags: string[]
  ): Promise<{ built: BuiltProgram; found: ReturnType<typeof functionsNamed> } | undefined> => {
    const built = await build(system, {
      ...request,
      output: undefined,
      onOutput: undefined,
      flags: [...(request.flags ?? []), ...flags],
    });
    if (built.status !== "built") return undefined;
    const { stdout } = await system.run({
      file: nm,
      args: ["-C", "--defined-only", built.executable],
      outputLimit: Infinity,
    });
    return { built, found: functionsNamed(stdout, name) };
  };
  // With hooks everywhere, even a function that is always inlined has a symbol, which tells its whole name.
  const everywhere = await buildWith(INSTRUMENT);
  if (!everywhere) return "failed";
  if (everywhere.found.length === 0) return "not-found";
  const excluded = exclusionsSparing(everywhere.found.map((each) => each.name)).join("\\,");
  const timed = await buildWith(INSTRUMENT, `${INSTRUMENT}-exclude-function-list=${excluded}`);
  const timer = await functionTimerLibrary(system, compiling);
  if (!timed || typeof timer !== "string") return "failed";

  // LD_PRELOAD cannot hold a path with a space, so the library is found by its name.
  const { dir, base } = system.path.parse(await whereProgramSees(job, timer));
  const env = withVariables(system, withFoldersFirst(system, job.env, "LD_LIBRARY_PATH", [dir]), {
    LD_PRELOAD: [variable(system, "LD_PRELOAD", job.env), base].filter(Boolean).join(":"),
    WARPWISE_BASELINE_ADDRESSES: timed.found.map(({ address }) => address).join(","),
  });
  return { ...job, executable: timed.built.executable, env };
}

export async function functionTime(job: Job): Promise<Pick<Baseline, "totalNs" | "calls" | "problem">> {
  const { files, path } = job.system;
  const folder = recordFolder(job);
  const names = (await files.list(folder)).filter((name) => name.endsWith(".baseline"));
  const texts = await Promise.all(names.map((name) => files.readText(path.join(folder, name))));
  const totals = texts.flatMap((text) => [...(text ?? "").matchAll(/^(\d+) (\d+)\n/g)]);
  if (totals.length === 0) return { problem: "never-ran" };
  return { calls: sum(totals.map((total) => Number(total[1]))), totalNs: sum(totals.map((total) => Number(total[2]))) };
}
