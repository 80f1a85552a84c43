import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { closeCache } from "./private-cache";
import { runProcess } from "./process";
import type { Environment, FileStatus, FileSystem, System } from "./system";

const absent = (): undefined => undefined;

async function stat(file: string): Promise<FileStatus | undefined> {
  const status = await fs.stat(file).catch(absent);
  if (!status) return undefined;
  return {
    kind: status.isFile() ? "file" : status.isDirectory() ? "folder" : "other",
    size: status.size,
    modifiedMs: status.mtimeMs,
    changedMs: status.ctimeMs,
    executable: process.platform === "win32" || (status.mode & 0o111) !== 0,
  };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

const readText = (file: string): Promise<string | undefined> => fs.readFile(file, "utf8").catch(absent);
const remove = (file: string): Promise<void> => fs.rm(file, { recursive: true, force: true }).catch(absent);

/** Its holder may have released it and ended since it was read, and another process have taken it. */
function removeIfStill(file: string, text: string | undefined): void {
  try {
    if (readFileSync(file, "utf8") === text) rmSync(file);
  } catch {
    // It has been released.
  }
}

async function takeLock(file: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  while (!signal?.aborted) {
    try {
      await fs.writeFile(file, String(process.pid), { flag: "wx" });
      return () => remove(file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const text = await readText(file);
    const holder = Number(text);
    const ageMs = Date.now() - ((await stat(file))?.modifiedMs ?? Date.now());
    // An empty file belongs to a process that has not written its id yet, or died before it could.
    if (holder > 0 ? !isAlive(holder) : ageMs > 5000) removeIfStill(file, text);
    await delay(100);
  }
  return () => Promise.resolve();
}

function fileSystem(cache: string): FileSystem {
  async function makeFolder(folder: string): Promise<void> {
    const mode = (path.resolve(folder) + path.sep).startsWith(cache + path.sep) ? 0o700 : undefined;
    // Windows refuses to "create" a drive's root, even recursively.
    if ((await stat(folder))?.kind !== "folder") await fs.mkdir(folder, { recursive: true, mode });
  }

  async function replace(file: string, fill: (draft: string) => Promise<void>): Promise<void> {
    const draft = path.join(path.dirname(file), `.warpwise-${randomBytes(6).toString("hex")}`);
    await makeFolder(path.dirname(file));
    try {
      await fill(draft);
      await fs.rename(draft, file);
    } catch (error) {
      await fs.rm(draft, { force: true }).catch(absent);
      throw error;
    }
  }

  return {
    stat,
    readBytes: (file) => fs.readFile(file).catch(absent),
    readText,
    list: async (folder) => (await fs.readdir(folder).catch(() => [])).sort(),
    realPath: (file) => fs.realpath(file).catch(() => file),
    write: (file, content) => replace(file, (draft) => fs.writeFile(draft, content)),
    copy: (from, to) => replace(to, (draft) => fs.copyFile(from, draft)),
    makeFolder,
    async lock(file, signal) {
      await makeFolder(path.dirname(file));
      return takeLock(file, signal);
    },
    async makeUniqueFolder(prefix) {
      await makeFolder(path.dirname(`${prefix}x`));
      return fs.mkdtemp(prefix);
    },
    remove,
  };
}

function cacheFolder(env: Environment, home: string): string {
  if (env.WARPWISE_CACHE_DIR) return path.resolve(env.WARPWISE_CACHE_DIR);
  if (process.platform === "win32")
    return path.join(env.LOCALAPPDATA ?? path.join(home, "AppData", "Local"), "warpwise");
  const base = env.XDG_CACHE_HOME;
  return path.join(base && path.isAbsolute(base) ? base : path.join(home, ".cache"), "warpwise");
}

function userName(env: Environment): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return env.USER ?? env.USERNAME ?? "";
  }
}

/** The machine that this process runs on. */
export function nodeSystem(env: Environment = process.env): System {
  const home = os.homedir();
  const cache = cacheFolder(env, home);
  closeCache(cache, !env.WARPWISE_CACHE_DIR);
  return {
    platform: process.platform === "win32" ? "windows" : process.platform === "darwin" ? "macos" : "linux",
    path,
    env,
    home,
    userName: userName(env),
    cwd: process.cwd(),
    tempFolder: os.tmpdir(),
    cacheFolder: cache,
    files: fileSystem(cache),
    run: (request) => runProcess(request, env),
  };
}
