import type { System } from "./system";

/** One argument as the system's shell needs it: sh, or PowerShell on Windows. For showing, never for spawning. */
export function quote(platform: System["platform"], text: string): string {
  if (platform !== "windows") return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  // PowerShell splits a bare -flag at a dot or a colon, and takes curly quotes for straight ones.
  const bare = text.startsWith("-") ? /^[\w+=/-]+$/ : /^[\w+=:./\\-]+$/;
  return bare.test(text) ? text : `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

export function commandLine(platform: System["platform"], file: string, args: readonly string[]): string {
  const line = [file, ...args].map((text) => quote(platform, text)).join(" ");
  return platform === "windows" && line.startsWith("'") ? `& ${line}` : line;
}
