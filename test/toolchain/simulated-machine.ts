// A machine in memory, so that Windows, WSL and broken drivers can be tested anywhere.
import path from "node:path";
import type { ProcessRequest, ProcessResult, System } from "../../toolchain/system/system";

export type Reply = string | Partial<ProcessResult>;
export type Program = (request: ProcessRequest, system: System) => Reply | Promise<Reply>;

/** Parts are laid over each other; `undefined` takes a file or variable away. */
export interface Part {
  files?: Record<string, string | Uint8Array | Program | undefined>;
  env?: Record<string, string | undefined>;
}

export const HANGS: Program = ({ timeoutMs }) => {
  if (!timeoutMs || timeoutMs > 10_000) throw new Error("A tool was asked without a short time limit.");
  return { outcome: "timed-out", exitCode: undefined };
};

export function simulate(platform: System["platform"], ...parts: Part[]): System & { requests: ProcessRequest[] } {
  const paths = platform === "windows" ? path.win32 : path.posix;
  const merge = (key: keyof Part) =>
    Object.entries(Object.assign({}, ...parts.map((part) => part[key]))).filter(([, value]) => value !== undefined);
  const files = new Map(merge("files") as [string, string | Uint8Array | Program][]);
  const under = (folder: string) => [...files.keys()].filter((file) => file.startsWith(paths.join(folder, paths.sep)));
  const bytes = (file: string) => {
    const content = files.get(paths.normalize(file));
    return content === undefined || typeof content === "function" ? undefined : Buffer.from(content);
  };
  const home = platform === "windows" ? "C:\\Users\\张三" : "/home/mei";
  const requests: ProcessRequest[] = [];
  let folders = 0;
  const system: System = {
    platform,
    path: paths,
    env: Object.fromEntries(merge("env")) as System["env"],
    home,
    userName: paths.basename(home),
    cwd: home,
    tempFolder: platform === "windows" ? `${home}\\AppData\\Local\\Temp` : "/tmp",
    cacheFolder: paths.join(home, "cache"),
    files: {
      async stat(file) {
        const isFile = files.has(paths.normalize(file));
        if (!isFile && under(file).length === 0) return undefined;
        return {
          kind: isFile ? "file" : "folder",
          size: bytes(file)?.length ?? 1e6,
          modifiedMs: 1,
          changedMs: 1,
          executable: true,
        };
      },
      readBytes: async (file) => bytes(file),
      readText: async (file) => bytes(file)?.toString(),
      list: async (folder) =>
        [...new Set(under(folder).map((file) => paths.relative(folder, file).split(paths.sep)[0]))].sort(),
      realPath: async (file) => file,
      write: async (file, content) => void files.set(file, content),
      copy: async (from, to) => void files.set(to, files.get(from)),
      makeFolder: async () => {},
      makeUniqueFolder: async (prefix) => `${prefix}${++folders}`,
      remove: async (file) => [file, ...under(file)].forEach((each) => files.delete(each)),
      lock: async () => async () => {},
    },
    async run(request) {
      requests.push(request);
      const program = files.get(request.file);
      const reply =
        typeof program === "function"
          ? await program(request, system)
          : { outcome: "not-started" as const, exitCode: undefined };
      const result = {
        outcome: "exited" as const,
        exitCode: 0,
        stdout: "",
        stderr: "",
        ...(typeof reply === "string" ? { stdout: reply } : reply),
      };
      return { ...result, output: result.stdout + result.stderr, truncated: false, durationMs: 1 };
    },
  };
  return Object.assign(system, { requests });
}
