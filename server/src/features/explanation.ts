// Chooses the kernels, accesses and launches that `warpwise explain` speaks of.
import * as l10n from "@vscode/l10n";
import type {
  AccessPicture,
  AccessSummary,
  InspectionOptions,
  KernelSummary,
  LaunchPicture,
  ProgramSummary,
} from "../analysis/summary";
import type { Location } from "../source/file";
import { placeOf } from "../source/place";

export interface ExplainedAccess extends AccessSummary {
  /** Computed when asked for. Absent for an access in a header. */
  picture(): AccessPicture | undefined;
}

export interface ExplainedKernel extends KernelSummary {
  readonly accesses: readonly ExplainedAccess[];
}

export interface Explanation {
  readonly kernels: readonly ExplainedKernel[];
  /** Only those on the chosen line. */
  readonly launches: readonly LaunchPicture[];
  readonly isOneLine: boolean;
}

/** Of the file's own kernels, and those of its headers that it launches. Python has a summary for each source. */
export function explanationOf(
  summaries: readonly ProgramSummary[],
  file: string,
  line: number | undefined,
  options: InspectionOptions | undefined,
): Explanation {
  const parts = summaries.map((summary) => explain(summary, file, line, options));
  const [kernels, launches] = [parts.flatMap((part) => part.kernels), parts.flatMap((part) => part.launches)];
  if (line !== undefined && kernels.length + launches.length === 0)
    throw new Error(l10n.t("Line {0} has no memory access of a kernel and no launch to draw.", line));
  if (options) refuseUnusable(options, kernels);
  return { kernels, launches, isOneLine: line !== undefined };
}

function explain(
  summary: ProgramSummary,
  file: string,
  line: number | undefined,
  options: InspectionOptions | undefined,
): Omit<Explanation, "isOneLine"> {
  const isOwn = (location: Location): boolean =>
    location.file.path === file || location.file.path.startsWith(`${file}#`);
  const isChosen = (at: Location): boolean => {
    const place = line === undefined ? undefined : placeOf(at);
    return !place || (place.file === file && place.line <= line! && line! <= place.endLine);
  };

  const explainAccess = (access: AccessSummary): ExplainedAccess[] => {
    const picture = (): AccessPicture | undefined => {
      const found = isOwn(access.location) ? summary.pictureAt(access.location.start, options) : undefined;
      return found?.kind === "access" && found.array === access.array ? { ...found, op: access.op } : undefined;
    };
    if (!options) return [{ ...access, picture }];
    // The summary's figures are for the program's own values, not for the user's.
    const drawn = picture();
    return drawn ? [{ ...access, transactions: drawn.transactions, ideal: drawn.ideal, picture: () => drawn }] : [];
  };

  const kernels = summary.kernels
    .filter(({ name, location }) => isOwn(location) || summary.launches.some(({ kernel }) => kernel === name))
    .map((kernel) => ({
      // A summary's fields may be getters, which a spread leaves out.
      name: kernel.name,
      nameLocation: kernel.nameLocation,
      location: kernel.location,
      skipped: kernel.skipped,
      block: options?.block ?? kernel.block,
      isBlockAssumed: kernel.isBlockAssumed && !options?.block,
      assumptions: kernel.assumptions.filter(({ name }) => options?.arguments?.[name] === undefined),
      accesses: kernel.accesses.filter(({ location }) => isChosen(location)).flatMap(explainAccess),
    }))
    .filter(({ accesses }) => line === undefined || accesses.length > 0);
  const onLine = line === undefined ? [] : summary.launches.filter(({ location }) => isChosen(location));
  const launches = [...new Set(onLine.map(({ location }) => location.start))]
    .map((offset) => summary.pictureAt(offset, options))
    .filter((picture) => picture?.kind === "launch");
  return { kernels, launches };
}

function refuseUnusable(options: InspectionOptions, kernels: readonly ExplainedKernel[]): void {
  const pictures = kernels.flatMap(({ accesses }) => accesses.flatMap((access) => access.picture() ?? []));
  if (pictures.length === 0) return;
  const names = new Set(pictures.flatMap((picture) => picture.arguments.map(({ name }) => name)));
  const unknown = Object.keys(options.arguments ?? {}).find((name) => !names.has(name));
  if (unknown) throw new Error(l10n.t("No kernel here has an integer parameter '{0}'.", unknown));
  const warps = pictures.reduce((most, { warpCount }) => Math.max(most, warpCount), 0);
  if (options.warp !== undefined && options.warp >= warps)
    throw new Error(l10n.t("There is no warp {0}: the block's last warp is {1}.", options.warp, warps - 1));
}
