// Lets a check of many files be run again after every change, since it analyses only the units that were spoilt.
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { UnitResult } from "./results";
import type { Runner } from "./runner";
import type { Job, Workspace } from "./workspace";

export interface KeptResults {
  /** For one check. `start` is called only if some unit has to be analysed. */
  runnerOver(start: () => Runner): Runner;
  clear(): void;
}

interface Kept {
  readonly key: string;
  readonly result: UnitResult;
}

export function createKeptResults({ sources, index }: Workspace): KeptResults {
  const kept = new Map<string, Kept>();
  const digests = new Map<string, { stamp: string; digest: string }>();

  /** By content, since merely opening or closing a header changes its stamp. */
  function digestOf(file: string): string {
    const stamp = sources.stampOf(file);
    let known = digests.get(file);
    if (known?.stamp !== stamp) {
      const loaded = sources.peek(file);
      const digest = loaded.kind === "read" ? hash(loaded.file.text) : stamp;
      digests.set(file, (known = { stamp, digest }));
    }
    return known.digest;
  }

  const indexedInputs = ({ unit, launchers, callers }: Job): string[] =>
    [unit, ...launchers, ...callers].flatMap(({ file }) => [...index.closureOf(file)]);

  const keyOf = (job: Job, files: readonly string[]): string =>
    hash(JSON.stringify([job, files.map((file) => [file, digestOf(file)])]));

  const openTexts = (): Map<string, string> => new Map(sources.openFiles().map(({ path, text }) => [path, text]));

  function runnerOver(start: () => Runner): Runner {
    let started: { readonly runner: Runner; readonly texts: ReadonlyMap<string, string> } | undefined;
    let isStopped = false;
    return {
      async run(job, detail) {
        // A check that finds everything done must still let the editor's messages in.
        await setImmediate();
        const indexed = indexedInputs(job);
        const known = kept.get(job.unit.file);
        if (known && (isStopped || known.key === keyOf(job, [...indexed, ...known.result.headers])))
          return known.result;
        const before = keyOf(job, indexed);
        const { runner, texts } = (started ??= { runner: start(), texts: openTexts() });
        const result = await runner.run(job, detail);
        const inputs = [...indexed, ...result.headers];
        // The runner has the editor's texts as they were when it started.
        const now = openTexts();
        if (!isStopped && keyOf(job, indexed) === before && inputs.every((file) => texts.get(file) === now.get(file)))
          kept.set(job.unit.file, { key: keyOf(job, inputs), result });
        return result;
      },
      stop() {
        isStopped = true;
        started?.runner.stop();
      },
    };
  }

  return { runnerOver, clear: () => kept.clear() };
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
