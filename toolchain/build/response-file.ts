import iconv from "iconv-lite";
import type { HostCompiler } from "../find/host-compiler";
import type { System } from "../system/system";

/** Arguments for the host compiler alone, in a file, where nvcc's shell never sees them. */
export async function writeResponseFile(
  system: System,
  compiler: HostCompiler,
  file: string,
  args: readonly string[],
): Promise<void> {
  if (compiler.kind !== "msvc")
    return system.files.write(file, args.map((arg) => `"${arg.replace(/["\\]/g, "\\$&")}"\n`).join(""));
  const quoted = args.map(
    (arg) =>
      `"${arg.replace(/(\\*)("|$)/g, (_, slashes: string, mark: string) => slashes + slashes + (mark && '\\"'))}"\r\n`,
  );
  return system.files.write(file, iconv.encode(quoted.join(""), "utf16le", { addBOM: true }));
}
