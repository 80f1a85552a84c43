import * as l10n from "@vscode/l10n";
import type { Target } from "./target";
import type { BuildDiagnostic, BuildResult, BuiltProgram } from "./types";

export interface Product extends Pick<BuiltProgram, "executable" | "cached" | "sources" | "arch" | "target"> {
  /** Beyond the toolkit's, where the executable's shared libraries are. */
  readonly libraryFolders: readonly string[];
}

/** What each way of building gives. It has a product if it succeeded. */
export interface Outcome extends Pick<BuiltProgram, "commands" | "diagnostics" | "notes" | "output"> {
  readonly product?: Product;
  /** Where a project chose a toolkit of its own. */
  readonly builtWith?: Target;
}

export type Unbuilt = Exclude<BuildResult, BuiltProgram>;

export function unbuilt(
  { commands, diagnostics, notes, output }: Outcome,
  durationMs: number,
  signal?: AbortSignal,
): Unbuilt {
  const log = { commands, notes, output, durationMs };
  if (signal?.aborted) return { ...log, status: "aborted", diagnostics: [] };
  const noExecutable: BuildDiagnostic = {
    severity: "error",
    tool: "linker",
    message: l10n.t("The build ended without making an executable."),
  };
  const hasError = diagnostics.some(({ severity }) => severity === "error");
  return { ...log, status: "failed", diagnostics: hasError ? diagnostics : [...diagnostics, noExecutable] };
}
