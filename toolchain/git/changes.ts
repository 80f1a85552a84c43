// Asks git which files have changed.
import * as l10n from "@vscode/l10n";
import { excerpt } from "../system/probe";
import { findProgram } from "../system/search";
import type { ProcessResult, System } from "../system/system";

const OUTPUT_LIMIT = 64 * 2 ** 20;

/**
 * In the repository around `folder`, the files that differ from the commit at which HEAD left `ref`, saved or not yet
 * committed, and those that git does not know yet. Some may be gone, and a submodule is given as its folder.
 * Throws, with a message for the user, where git cannot tell.
 */
export async function changedFiles(system: System, folder: string, ref: string): Promise<string[]> {
  const git = await findProgram(system, "git");
  if (!git) throw new Error(l10n.t("--changed needs git, which is not on the PATH."));
  // A repository's own configuration can name a file monitor, which git would start.
  const ask = (cwd: string, ...args: string[]): Promise<ProcessResult> =>
    system.run({ file: git, args: ["-c", "core.fsmonitor=false", ...args], cwd, outputLimit: OUTPUT_LIMIT });
  const answer = async (cwd: string, ...args: string[]): Promise<string> => {
    const { exitCode, stdout, stderr, truncated } = await ask(cwd, ...args);
    if (exitCode === 0 && !truncated) return stdout;
    throw new Error(l10n.t("git could not tell what has changed in {0}: {1}", folder, excerpt(stderr)));
  };

  const root = (await answer(folder, "rev-parse", "--show-toplevel")).replace(/\r?\n$/, "");
  const named = await ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  if (named.exitCode !== 0)
    throw new Error(l10n.t("git knows no commit '{0}' in {1}. In a shallow clone, fetch it first.", ref, root));
  const commit = named.stdout.trim();
  // A shallow clone may lack the commit that the two share. Every difference between them then counts.
  const fork = await ask(root, "merge-base", commit, "HEAD");
  const base = fork.exitCode === 0 ? fork.stdout.trim() : commit;
  const lists = [
    await answer(root, "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", base, "--"),
    await answer(root, "ls-files", "--others", "--exclude-standard", "-z"),
  ];
  return lists.flatMap((list) => list.split("\0")).flatMap((name) => (name ? system.path.resolve(root, name) : []));
}
