import * as l10n from "@vscode/l10n";
import { terminalVariables } from "../find/toolkit-environment";
import type { Toolkit } from "../find/types";
import { majorOf } from "../find/versions";
import { foldersIn, variable } from "../system/environment";
import { quote } from "../system/shell";
import type { System } from "../system/system";
import type { Facts } from "./facts";
import type { VariableEntry } from "./report";
import { fail, ok, skip, warn, type Verdict } from "./verdict";

/** Sets a variable for the terminals that are opened afterwards. `keepsRest` puts the value before what is there. */
function persist(system: System, name: string, value: string, keepsRest = false): string {
  const quoted = quote(system.platform, value);
  if (system.platform === "windows") {
    const text = quoted.startsWith("'") ? quoted : `'${quoted}'`;
    const rest = keepsRest ? ` + ';' + [Environment]::GetEnvironmentVariable('${name}', 'User')` : "";
    return `[Environment]::SetEnvironmentVariable('${name}', ${text}${rest}, 'User')`;
  }
  const line = `export ${name}=${quoted}${keepsRest ? `"\${${name}:+:$${name}}"` : ""}`;
  return `echo ${quote("linux", line)} >> ~/${variable(system, "SHELL")?.endsWith("zsh") ? ".zshrc" : ".bashrc"}`;
}

function pointAt(system: System, name: VariableEntry["name"], toolkit: Toolkit): string | undefined {
  const { prepend, replace } = terminalVariables(system, toolkit);
  const value = prepend[name]?.slice(0, -1) ?? replace[name];
  return value && persist(system, name, value, name === "PATH" || name === "LD_LIBRARY_PATH");
}

function checkVariable(
  { system }: Facts,
  { name, state, value = "", root, version }: VariableEntry,
  toolkit: Toolkit | undefined,
): Verdict[] {
  const cure = toolkit
    ? {
        cure: l10n.t("Point it at CUDA {0}, then open a new terminal.", toolkit.version),
        command: pointAt(system, name, toolkit),
      }
    : { cure: l10n.t("Take it out of wherever it is set.") };
  if (state === "dangling")
    return [warn("path-dangling", { cause: l10n.t("{0} names {1}, which does not exist.", name, value), ...cure })];
  if (state === "other" && name.startsWith("CUDA_"))
    return [warn("path-not-a-toolkit", { cause: l10n.t("{0} names {1}, which holds no nvcc.", name, value), ...cure })];
  if (!toolkit) return [];
  if (name === "PATH" && state !== "toolkit")
    return [
      warn("nvcc-not-on-path", {
        cause: l10n.t(
          "CUDA {0} is installed but not on PATH, so a terminal will not find its nvcc. Warpwise does.",
          toolkit.version,
        ),
        ...cure,
      }),
    ];
  const differs =
    state === "toolkit"
      ? root !== toolkit.root
      : version !== undefined && majorOf(version) !== majorOf(toolkit.version);
  if (!differs) return [];
  const cause = l10n.t(
    "{0} points to CUDA {1} ({2}), but nvcc is CUDA {3}. Builds and programs may mix the two.",
    name,
    version!,
    value,
    toolkit.version,
  );
  return [warn("paths-disagree", { cause, ...cure })];
}

export function checkPaths(facts: Facts): Verdict {
  const { system, variables, search } = facts;
  const libraryFolders = system.platform === "windows" ? [] : foldersIn(system, "LD_LIBRARY_PATH");
  const stubs = libraryFolders.find((folder) => /\/stubs\/?$/.test(folder));
  if (stubs)
    return fail("stubs-on-library-path", {
      cause: l10n.t(
        "LD_LIBRARY_PATH holds {0}. Its libraries are only for linking, and a program that loads them fails with error 34.",
        stubs,
      ),
      cure: l10n.t("Take it out of wherever it is set."),
      command: `export LD_LIBRARY_PATH=${quote("linux", libraryFolders.filter((folder) => folder !== stubs).join(":"))}`,
    });
  // The variables must agree with each other; Warpwise's own choice of toolkit needs none of them.
  const onPath = search.toolkits.find(
    (toolkit) => toolkit.root === variables.find(({ name }) => name === "PATH")?.root,
  );
  const toolkit = onPath ?? facts.toolkit;
  const [first, ...rest] = variables.flatMap((entry) => checkVariable(facts, entry, toolkit));
  if (first) return { ...first, detail: rest.map(({ summary }) => summary).join("\n") || undefined };
  return toolkit
    ? ok(l10n.t("PATH leads to CUDA {0}, and no other variable disagrees.", toolkit.version))
    : skip(l10n.t("This needs a toolkit."));
}
