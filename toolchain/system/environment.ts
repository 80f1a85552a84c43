import type { Environment, System } from "./system";

/** Windows spells one variable "Path" or "PATH". */
function spelling(system: System, env: Environment, name: string): string {
  if (system.platform !== "windows") return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

/** An empty value counts as unset. */
export function variable(system: System, name: string, env: Environment = system.env): string | undefined {
  return env[spelling(system, env, name)] || undefined;
}

export function withVariables(system: System, env: Environment, changes: Environment): Environment {
  const changed = { ...env };
  for (const [name, value] of Object.entries(changes)) changed[spelling(system, env, name)] = value;
  return changed;
}

/** The folders in a variable such as PATH. */
export function foldersIn(system: System, name: string, env: Environment = system.env): string[] {
  const entries = (variable(system, name, env) ?? "").split(system.path.delimiter);
  return entries.map((entry) => (system.platform === "windows" ? entry.replaceAll('"', "") : entry)).filter(Boolean);
}

export function withFoldersFirst(
  system: System,
  env: Environment,
  name: string,
  folders: readonly string[],
): Environment {
  if (folders.length === 0) return env;
  const all = new Set([...folders, ...foldersIn(system, name, env)]);
  return withVariables(system, env, { [name]: [...all].join(system.path.delimiter) });
}
