import { existsSync } from "node:fs";
import path from "node:path";

/** The first of these programs that is on PATH. */
export function findOnPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = programs.map((program) => (process.platform === "win32" ? `${program}.exe` : program));
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => existsSync(file));
}
