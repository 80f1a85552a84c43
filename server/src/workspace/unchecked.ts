// The words for all that a check left out. Silence must not pass for a clean result.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { Gap, ProgramFacts } from "../analysis/facts";
import { functionsOf } from "../analysis/host/roots";
import { onceEach } from "../source/remembering";
import { namesIn } from "../analysis/interpreter/shapes";
import { calleesOf } from "../analysis/linking";
import { textAt } from "../source/file";
import { lexUncached } from "../source/lexer";
import { findKernelName } from "../source/scan";
import { damageOf } from "../syntax/damage";
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import { possibleKernelsIn } from "../syntax/unmarked-kernels";
import { descendants } from "../syntax/walk";
import { ambiguousLaunchesOf, callersInEditor } from "./links";
import { isHeader, isWithin } from "./paths";
import { placeOf, type Place, type Problem, type UncheckedReason } from "./results";
import type { Workspace } from "./workspace";

export function describeGap({ kind, name }: Gap, { file, line }: Place): string {
  switch (kind) {
    case "launches":
      return l10n.t(
        "Kernel '{0}' was not tried under the launch at {1}, and perhaps others: it has more different launches than the limit allows.",
        name,
        `${path.basename(file)}:${line}`,
      );
    case "steps":
      return l10n.t("The rest of '{0}' was not checked: it passes the limit of work per host function.", name);
    case "depth":
      return l10n.t("The rest of '{0}' was not checked: its code is nested too deeply.", name);
  }
}

/** One branch of each `#if` is read. That is worth a word where it leaves a file with none of its kernels. */
export function hiddenKernelsIn({ unit, kernels }: ProgramFacts): Problem[] {
  const { path: own, text } = unit.file;
  if (kernels.some(({ location }) => location.file.path === own) || !text.includes("__global__")) return [];
  const holdsKernel = (code: string): boolean => {
    const { tokens } = lexUncached({ path: own, text: code });
    return tokens.some((token, at) => token.text === "__global__" && findKernelName(tokens, at)?.hasBody);
  };
  const branch = unit.unreadBranches.find((each) => each.file.path === own && holdsKernel(textAt(each)));
  if (!branch) return [];
  const message = l10n.t(
    "No kernel of this file was checked: an #if leaves them out. Define its macros with -D or in warpwise.json.",
  );
  return [{ ...unchecked(own, "branch", message), place: placeOf({ ...branch, end: branch.start }) }];
}

const ONLY_ON_DEVICE = /^(?:threadIdx|blockIdx|__syncthreads|__syncwarp|this_thread_block|this_grid)$/;

const runsOnlyOnDevice = onceEach(
  (declaration: FunctionDeclaration) =>
    declaration.space === "device" ||
    [...namesIn(declaration)].some((name) => ONLY_ON_DEVICE.test(name)) ||
    descendants(declaration).some((node) => node.kind === "variable" && node.space === "shared"),
);

/** Host code may hold code for the GPU in a lambda. */
const handsOutWork = onceEach((declaration: FunctionDeclaration) =>
  descendants(declaration).some(
    (node) => node.kind === "launch" || (node.kind === "lambda" && node.function.space === "device"),
  ),
);

/** Code for the GPU that nothing launches or calls, where an unknown macro may stand for `__global__`. */
export function unmarkedKernelsIn({ unit }: ProgramFacts): Problem[] {
  const suspects = possibleKernelsIn(unit).filter(
    (each) => each.body && unit.locate(each.nameSpan).file === unit.file && !handsOutWork(each),
  );
  if (suspects.length === 0) return [];
  const functions = functionsOf(unit.declarations).map(({ declaration }) => declaration);
  const onHost = new Set(functions.filter((each) => !runsOnlyOnDevice(each)).map(({ name }) => name));
  const onDevice = functions.map(({ name }) => name).filter((name) => !onHost.has(name));
  const isDeviceCode = (each: FunctionDeclaration): boolean =>
    runsOnlyOnDevice(each) || onDevice.some((name) => calleesOf(each).has(name));
  return suspects
    .filter((each) => isDeviceCode(each) && !functions.some((caller) => calleesOf(caller).has(each.name)))
    .map(({ name, nameSpan }) => {
      const message = l10n.t(
        "'{0}' was not checked: it is code for the GPU, but a macro before its name is not known. If it is a kernel, define the macro with -D or add its header's folder to the include paths.",
        name,
      );
      return { ...unchecked(unit.file.path, "macro", message), place: placeOf(unit.locate(nameSpan)) };
    });
}

const CUDA_TOKEN = /^(?:<<<|cuda[A-Z]\w*)$/;

/** The first statement of each host function that does not parse, where it launches a kernel or uses the runtime. */
export function unreadHostCodeIn({ unit }: ProgramFacts): Problem[] {
  return damagedFunctions(unit.hostDeclarations, /^host$/).flatMap((damaged) => {
    const unread = descendants(damaged).find(
      ({ kind, span }) => kind === "unreadable" && unit.tokens(span).some((token) => CUDA_TOKEN.test(token)),
    );
    if (!unread) return [];
    const location = unit.locate(unread.span);
    const message = l10n.t("This statement of '{0}' was not checked: its code could not be read.", damaged.name);
    return [{ ...unchecked(location.file.path, "syntax", message), place: placeOf(location) }];
  });
}

/** A kernel is run without the helpers that do not parse. */
export function unreadDeviceCodeIn({ unit }: ProgramFacts): Problem[] {
  return damagedFunctions(unit.declarations, /device$/).map((damaged) => {
    const { location } = damageOf(unit, damaged);
    const message = l10n.t("'{0}' was not checked: its code could not be read here.", damaged.name);
    return { ...unchecked(location.file.path, "syntax", message), place: placeOf(location) };
  });
}

function damagedFunctions(declarations: readonly Declaration[], space: RegExp): FunctionDeclaration[] {
  const damaged: FunctionDeclaration[] = [];
  for (const each of declarations)
    if (each.kind === "record") damaged.push(...damagedFunctions(each.members, space));
    else if (each.kind === "function" && each.isDamaged && space.test(each.space)) damaged.push(each);
  return damaged;
}

export function unreadLauncher(file: string, launcher: string, cause: string): Problem {
  const message = l10n.t("The launches in {0} were not all tried. {1}", relativeTo(file, launcher), cause);
  return unchecked(file, "callers", message);
}

/** The callers of the file's kernels that could not be found, or could not be told from those of another file. */
export function unfoundCallersOf({ index, searches }: Workspace, file: string): Problem[] {
  const scan = index.get(file)?.scan;
  if (!scan || scan.hasMain || (scan.kernelsDefined.length === 0 && !isHeader(file))) return [];
  const around = [...searches].filter(([root]) => isWithin(root, file)).map(([, { endedAfter }]) => endedAfter);
  const endedAfter = around.includes(undefined) ? undefined : around[0];
  const cutShort = (limit: number): string =>
    l10n.t(
      "The search for the callers of this file ended at the limit of {0} files and folders. Narrow it with 'exclude'.",
      limit,
    );
  const ambiguous = ambiguousLaunchesOf(index, file).map(({ kernel, launcher, rival }) =>
    l10n.t(
      "The launch of '{0}' in {1} was not tried: it may mean this file's kernel or that of {2}.",
      kernel,
      relativeTo(file, launcher),
      relativeTo(file, rival),
    ),
  );
  return [
    ...(endedAfter === undefined ? [] : [unchecked(file, "search", cutShort(endedAfter))]),
    ...ambiguous.map((message) => unchecked(file, "callers", message)),
  ];
}

/** For an open file, which is judged under only as many callers as typing leaves time for. */
export function uncheckedInEditor(workspace: Workspace, file: string): Problem[] {
  if (workspace.projects.isExcluded(file)) return [];
  const { heard, all } = callersInEditor(workspace.index, file);
  const message = (): string =>
    l10n.t(
      "While you type, only {0} of the {1} files that launch these kernels are consulted. 'warpwise check' consults them all.",
      heard,
      all,
    );
  return [...(heard < all ? [unchecked(file, "callers", message())] : []), ...unfoundCallersOf(workspace, file)];
}

function unchecked(file: string, reason: UncheckedReason, message: string): Problem {
  return { file, message, isRefusal: false, unchecked: reason };
}

function relativeTo(file: string, other: string): string {
  return path.relative(path.dirname(file), other);
}
