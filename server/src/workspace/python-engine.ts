// Lets the engine take Python files and notebooks: each CUDA source inside one is a unit, and their results make one.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { isPythonFile, pythonHoldsCuda } from "../source/embedding";
import type { SourceFile } from "../source/file";
import { readEmbedding, type EmbeddedSource, type Embedding } from "../syntax/python/embedded";
import { loadPythonParser, type PythonParser } from "../syntax/python/parser";
import { namesCalledIn } from "./callers";
import { readCommand } from "./compiler-arguments";
import { failureOn, type Analysis, type Engine } from "./engine";
import { underGuards } from "./python-guards";
import { joinResults } from "./python-results";
import { refusedUnit, type Problem, type UnitResult } from "./results";
import type { Steps } from "./slices";
import type { Sources } from "./sources";
import type { Detail } from "./unit-result";
import type { Job, UnitSpec } from "./workspace";

export interface FileAnalysis extends Analysis {
  /** Of a Python file or a notebook, which has no `unit` itself: one for each CUDA source in it. */
  readonly parts?: readonly Analysis[];
}

export interface FileEngine {
  /** Loads Python's grammar if the file is Python. Until then, nothing is found in such a file. */
  prepare(file: string): Promise<void>;
  analyse(job: Job, texts?: ReadonlyMap<string, SourceFile>): FileAnalysis;
}

export function withPython(engine: Engine, sources: Sources, wasmFolder: string): FileEngine {
  let parser: PythonParser | undefined;

  async function prepare(file: string): Promise<void> {
    if (isPythonFile(file)) parser ??= await loadPythonParser(wasmFolder);
  }

  function analysePython({ unit: spec }: Job): FileAnalysis {
    const { file } = spec;
    const inputs = new Map([[file, sources.stampOf(file)]]);
    const problems: Problem[] = [];
    let embedding: Embedding | undefined;
    try {
      const loaded = sources.load(file, spec.encoding);
      if (loaded.kind === "refused") problems.push({ file, message: loaded.message, isRefusal: true });
      else if (parser) embedding = embeddingOf(loaded.file, parser, sources, inputs);
      else {
        // No stamp is like this one, so the next question gets a true answer.
        inputs.set(file, "");
        void prepare(file);
      }
    } catch (error) {
      problems.push(failureOn(file, error));
    }
    if (embedding?.isCutShort) {
      const message = l10n.t("The Python passes the limit of work per file, so some launches may not have been tried.");
      problems.push({ file, message, isRefusal: false, unchecked: "steps" });
    }
    const parts = embedding?.sources.map((source) => engine.analyse(...jobFor(source, embedding, spec))) ?? [];
    const noteInputs = (): void =>
      parts.forEach((part) => part.inputs.forEach((stamp, name) => inputs.set(name, stamp)));
    noteInputs();

    function* result(detail: Detail): Steps<UnitResult> {
      if (problems.some(({ isRefusal }) => isRefusal)) return refusedUnit(file, problems);
      const results: UnitResult[] = [];
      for (const [index, part] of parts.entries())
        results.push(underGuards(yield* part.result(detail), part.unit, embedding!.sources[index]!));
      return joinResults(file, embedding, results, problems);
    }
    return { unit: undefined, parts, inputs, result, summary: nothing, resultWithin: nothing };
  }

  // The index knows a Python file as one that includes the files it names.
  const inCpp = (specs: readonly UnitSpec[]): UnitSpec[] => specs.filter(({ file }) => !isPythonFile(file));
  return {
    prepare,
    analyse: (job, texts) =>
      isPythonFile(job.unit.file)
        ? analysePython(job)
        : engine.analyse({ ...job, launchers: inCpp(job.launchers), callers: inCpp(job.callers) }, texts),
  };
}

function* nothing(): Steps<undefined> {
  yield;
  return undefined;
}

/** Undefined for a file with no CUDA. `inputs` gets the stamp of every other file that is looked for. */
export function embeddingOf(
  file: SourceFile,
  parser: PythonParser,
  sources: Sources,
  inputs?: Map<string, string>,
): Embedding | undefined {
  const files = new Map<string, SourceFile | undefined>();
  function load(name: string): SourceFile | undefined {
    if (files.has(name)) return files.get(name);
    inputs?.set(name, sources.stampOf(name));
    const loaded = sources.exists(name) ? sources.load(name) : undefined;
    return files.set(name, loaded?.kind === "read" ? loaded.file : undefined).get(name);
  }
  return pythonHoldsCuda(file.text) ? readEmbedding(file, { parser, load }) : undefined;
}

function jobFor(source: EmbeddedSource, { written }: Embedding, spec: UnitSpec): Parameters<Engine["analyse"]> {
  const options = readCommand(["nvcc", ...source.flags], { dialect: "posix", wordsIn: () => [] });
  const valuesOf = (wanted: string): string[] =>
    options.filter(({ name }) => name === wanted).map(({ value }) => value);
  const folder = path.dirname(spec.file);
  const includePaths = [...valuesOf("I").map((each) => path.resolve(folder, each)), ...spec.includePaths];
  const specOf = ({ path: file }: SourceFile): UnitSpec => ({
    ...spec,
    file,
    includePaths,
    defines: [...valuesOf("D"), ...spec.defines],
  });
  const callers = source.caller ? [source.caller] : [];
  const called = namesCalledIn(source.caller?.text ?? "");
  const texts = new Map([...written, ...[source.file, ...callers].map((each) => [each.path, each] as const)]);
  return [
    { unit: specOf(source.file), launchers: [], callers: callers.map(specOf), called, areCallersAtHand: true },
    texts,
  ];
}
