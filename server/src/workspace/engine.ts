// Reads and analyses one file with its headers.
import * as l10n from "@vscode/l10n";
import { createAnalyser } from "../analysis/analyser";
import type { ProgramFacts } from "../analysis/facts";
import { findingsOf } from "../rules";
import type { SourceFile } from "../source/file";
import { LimitError } from "../source/limits";
import type { FunctionDeclaration } from "../syntax/ir";
import { createReader } from "../syntax/reader";
import type { TranslationUnit } from "../syntax/unit";
import { launchedFrom } from "../syntax/unmarked-kernels";
import { checkedFixes } from "./fix-check";
import type { Reanalyse } from "./fix-trial";
import { refusedUnit, type Problem, type UnitResult } from "./results";
import { share, type Steps } from "./slices";
import type { Sources } from "./sources";
import { unreadLauncher } from "./unchecked";
import { describeUnit, type Detail } from "./unit-result";
import type { Job, UnitSpec } from "./workspace";

/** The work is done when it is first asked for. What one caller leaves unfinished, the next goes on with. */
export interface Analysis {
  /** Absent where the file was refused; `result` says why. */
  readonly unit: TranslationUnit | undefined;
  summary(): Steps<ProgramFacts | undefined>;
  result(detail: Detail): Steps<UnitResult>;
  /** Sooner than `result`, but whole only inside this function. */
  resultWithin(focus: FunctionDeclaration): Steps<UnitResult | undefined>;
  /** The stamp of every file that was read, or looked for in vain. */
  readonly inputs: ReadonlyMap<string, string>;
}

export interface Engine {
  /** @param texts By path, those to read in place of files. */
  analyse(job: Job, texts?: ReadonlyMap<string, SourceFile>): Analysis;
}

export async function createEngine(sources: Sources, wasmFolder: string): Promise<Engine> {
  const reader = await createReader(wasmFolder);
  const analyser = createAnalyser();

  function analyse(job: Job, edited?: ReadonlyMap<string, SourceFile>): Analysis {
    const inputs = new Map<string, string>();
    const problems: Problem[] = [];

    function read({ file, defines, encoding, ...options }: UnitSpec, heard: Problem[]): TranslationUnit | undefined {
      const texts = new Map<string, SourceFile | undefined>(edited);
      const load = (name: string): SourceFile | undefined => {
        if (texts.has(name)) return texts.get(name);
        inputs.set(name, sources.stampOf(name));
        const loaded = name === file || sources.exists(name) ? sources.load(name, encoding) : undefined;
        if (loaded?.kind === "refused") heard.push({ file: name, message: loaded.message, isRefusal: true });
        texts.set(name, loaded?.kind === "read" ? loaded.file : undefined);
        return texts.get(name);
      };
      try {
        const source = load(file);
        return (
          source && reader.read(source, { ...options, defines: Object.fromEntries(defines.map(splitDefine)), load })
        );
      } catch (error) {
        heard.push(failureOn(file, error));
        return undefined;
      }
    }

    const unit = read(job.unit, problems);

    function* readLaunchers(): Steps<TranslationUnit[]> {
      const launchers: TranslationUnit[] = [];
      if (!unit) return launchers;
      for (const launcher of job.launchers) {
        const trouble: Problem[] = [];
        const other = read(launcher, trouble);
        if (!other || isLinkedWith(launchedFrom(unit, [other]), other)) {
          if (other) launchers.push(other);
          const cause = [...trouble, ...(other?.problems ?? [])].find(({ isRefusal }) => isRefusal);
          if (cause) problems.push(unreadLauncher(job.unit.file, launcher.file, cause.message));
        }
        yield;
      }
      return launchers;
    }
    const launchers = share(readLaunchers());

    /** One that cannot be read may pass anything, so then none is heard. */
    function* readCallers(): Steps<TranslationUnit[]> {
      const callers: TranslationUnit[] = [];
      for (const caller of job.callers) {
        const other = read(caller, []);
        if (!other) return [];
        callers.push(other);
        yield;
      }
      return callers;
    }
    const callers = share(readCallers());

    function* findFacts(focus?: FunctionDeclaration): Steps<ProgramFacts | undefined> {
      if (!unit) return undefined;
      const others = yield* launchers();
      return yield* analyser.steps(launchedFrom(unit, others), others, focus, {
        read: callers,
        called: job.called,
        areAtHand: job.areCallersAtHand,
      });
    }
    const summary = share(findFacts());

    function* result(detail: Detail): Steps<UnitResult> {
      try {
        const facts = yield* summary();
        if (!facts) return refusedUnit(job.unit.file, problems);
        const findings = findingsOf(facts);
        const reanalyse: Reanalyse = (texts) => analyse(job, new Map([...(edited ?? []), ...texts])).summary();
        const fixes = detail === "findings" ? undefined : yield* checkedFixes({ facts, findings, reanalyse }, detail);
        return describeUnit(facts, findings, problems, { fixes, withTexts: detail !== "findings" && detail.texts });
      } catch (error) {
        return refusedUnit(job.unit.file, [failureOn(job.unit.file, error)]);
      }
    }

    function* resultWithin(focus: FunctionDeclaration): Steps<UnitResult | undefined> {
      try {
        const facts = yield* findFacts(focus);
        return facts && describeUnit(facts, findingsOf(facts), problems, {});
      } catch {
        // `result` will say why.
        return undefined;
      }
    }
    return { unit, summary, result, resultWithin, inputs };
  }

  return { analyse };
}

/** As for a compiler, a bare name stands for 1. */
function splitDefine(define: string): [name: string, value: string] {
  const equals = define.indexOf("=");
  return equals < 0 ? [define, "1"] : [define.slice(0, equals), define.slice(equals + 1)];
}

/** The index goes by names alone. Of one program, only one file has `main`, and a launcher declares what it launches. */
function isLinkedWith(unit: TranslationUnit, launcher: TranslationUnit): boolean {
  if (launcher.headers.some(({ path }) => path === unit.file.path)) return true;
  const own = functionsOf(unit);
  const theirs = functionsOf(launcher);
  const isMain = ({ name, body }: FunctionDeclaration): boolean => name === "main" && body !== undefined;
  if (own.some(isMain) && theirs.some(isMain)) return false;
  const signatureOf = ({ name, parameters }: FunctionDeclaration): string => `${name}/${parameters.length}`;
  const exported = new Set(own.filter((f) => f.space === "global" && f.body && !f.isStatic).map(signatureOf));
  for (const defined of theirs) if (defined.body) exported.delete(signatureOf(defined));
  return theirs.some((declared) => exported.has(signatureOf(declared)));
}

function functionsOf(unit: TranslationUnit): FunctionDeclaration[] {
  return unit.declarations.filter((declaration) => declaration.kind === "function");
}

export function failureOn(file: string, error: unknown): Problem {
  const cause = error instanceof Error ? error.message : String(error);
  const message =
    error instanceof LimitError
      ? cause
      : l10n.t("Warpwise failed on this file, so it was not checked. Please report this: {0}", cause);
  return { file, message, isRefusal: true };
}
