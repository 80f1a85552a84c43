// The files that a harness leaves with the user. None replaces a file of another kind.
import * as l10n from "@vscode/l10n";
import fs from "node:fs/promises";
import path from "node:path";
import * as v from "valibot";
import type { HarnessPlan } from "../../server/src/api";

import { parsedOrNothing } from "../report/schema/fields";
import { readReportText, writeTextFile } from "../run/report-file";
import { digest } from "../system/stored";
import { harnessText } from "./program";
import { kernelRunSchema, tuningSchema, type KernelRun, type Tuning } from "./schema";

const eitherSchema = v.variant("format", [kernelRunSchema, tuningSchema]);

/** Nothing where the file is no such report. */
export async function readKernelReport(file: string): Promise<KernelRun | Tuning | undefined> {
  return parsedOrNothing(eitherSchema, await readReportText(file).catch(() => ""));
}

export async function checkKernelReportPath(file: string): Promise<void> {
  const status = await fs.stat(file).catch(() => undefined);
  if (status?.isFile() && status.size > 0 && !(await readKernelReport(file)))
    throw new Error(l10n.t("{0} exists and is no report of a kernel, so it was not replaced.", file));
}

export async function saveKernelReport(file: string, report: KernelRun | Tuning): Promise<void> {
  await checkKernelReportPath(file);
  await writeTextFile(file, `${JSON.stringify(report)}\n`);
}

const seal = (text: string): string => `// warpwise harness ${digest(text)}\n`;

/** Replaces only a harness that nobody has edited, which its last line tells, unless `isForced`. */
export async function saveHarness(file: string, plan: HarnessPlan, isForced = false): Promise<void> {
  const real = (each: string): Promise<string> => fs.realpath(each).catch(() => each);
  if (
    (await Promise.all([plan.file, ...plan.included, ...(plan.excerpt?.files ?? [])].map(real))).includes(
      await real(file),
    )
  )
    throw new Error(l10n.t("{0} is the kernel's own source. Give the harness another name.", file));
  const isFile = (await fs.stat(file).catch(() => undefined))?.isFile();
  const old = isFile && !isForced ? (await fs.readFile(file, "utf8")).replaceAll("\r", "") : "";
  const body = old.replace(/[^\n]*\n$/, "");
  if (old && old !== body + seal(body))
    throw new Error(
      l10n.t("{0} exists, and is no harness as Warpwise wrote it. Choose another name, or add --force.", file),
    );
  const text = harnessText(plan, path.join(await real(path.dirname(file)), path.basename(file)), path);
  await writeTextFile(file, text + seal(text));
}
