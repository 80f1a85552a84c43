import fc from "fast-check";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { lex } from "../../server/src/source/lexer";
import { descendants } from "../../server/src/syntax/walk";
import { fuzzing } from "../fuzzing";
import { applyFix, factsOf, findingsIn, lineOf, programsIn, withoutMarkers } from "./harness";

const runs = (count: number) => ({ ...fuzzing(count), endOnFailure: true });

const programs = new Map(
  ["cases", "programs"]
    .flatMap((name) => programsIn(path.join(import.meta.dirname, name)))
    .filter(([name]) => !name.includes("input-method"))
    .map(([name, text]) => [name, withoutMarkers(text)]),
);
const anyProgram = fc.constantFrom(...programs.keys());
const choices = fc.infiniteStream(fc.nat(999));

function tokensOf(text: string) {
  return lex({ path: "main.cu", text }).tokens;
}

function rewritten(text: string, changes: readonly { start: number; end: number; text: string }[]) {
  const file = { path: "main.cu", text };
  const edits = changes.map(({ start, end, text }) => ({ location: { file, start, end }, text }));
  return applyFix(text, { title: "", isSafe: false, edits });
}

function verdicts(text: string) {
  return findingsIn(text)
    .map(({ location, severity, rule }) => `${lineOf(location)} ${severity} ${rule}`)
    .sort();
}

/** Local variables and kernels. A length parameter that a kernel never reads is known by its name, and so is left. */
function renamable(text: string) {
  const nodes = factsOf(text).unit.declarations.flatMap(descendants);
  const kept = new Set(
    nodes.flatMap((node) => {
      if (node.kind === "member") return node.member.text;
      if (node.kind === "record") return node.members.map(({ name }) => name);
      if (node.kind !== "function" || node.space !== "global") return [];
      const used = descendants(node).flatMap((each) => (each.kind === "name" ? each.name[0].text : []));
      return node.parameters.map(({ name }) => name).filter((name) => !used.includes(name));
    }),
  );
  const declared = nodes.flatMap((node) =>
    node.kind === "variable" || (node.kind === "function" && node.space === "global") ? node.name : [],
  );
  // Macros and includes have words of their own.
  const directives =
    text
      .match(/^\s*#(.*\\\n)*.*/gm)
      ?.join()
      .split(/\W+/) ?? [];
  return [...new Set(declared)].filter((name) => name && !kept.has(name) && !directives.includes(name));
}

/** The subscripts in kernels that hold no other subscript. */
function subscripts(text: string) {
  const { unit } = factsOf(text);
  return unit.declarations
    .filter((each) => each.kind === "function" && each.space === "global")
    .flatMap(descendants)
    .flatMap((node) => (node.kind === "index" ? [node.index] : []))
    .filter((index) => unit.isEditable(index.span) && !descendants(index).some(({ kind }) => kind === "index"))
    .map(({ span }) => unit.locate(span));
}

describe("the findings stay the same", () => {
  it("when things are renamed", () => {
    fc.assert(
      fc.property(anyProgram, fc.stringMatching(/^[a-z]{2,6}_$/), (name, stem) => {
        const text = programs.get(name)!;
        const names = renamable(text);
        const changes = tokensOf(text)
          .filter((token) => token.kind === "name" && names.includes(token.text))
          .map((token) => ({ ...token, text: stem + names.indexOf(token.text) }));
        expect(verdicts(rewritten(text, changes))).toEqual(verdicts(text));
      }),
      runs(150),
    );
  });

  it("when the text is laid out anew", () => {
    const GAPS = [" ", "  ", "\t", "\n", "\r\n", " /* ； */ ", " // cudaFree(v);\n"];
    const told = (text: string) =>
      [...new Set(findingsIn(text).map(({ severity, rule }) => `${severity} ${rule}`))].sort();
    fc.assert(
      fc.property(anyProgram, choices, (name, choice) => {
        const text = programs.get(name)!;
        const directives = [...text.matchAll(/^\s*#(.*\\\n)*.*/gm)];
        const changes = tokensOf(text)
          .filter(({ start }) => !directives.some((each) => start >= each.index && start < each.index + each[0].length))
          .map(({ start }) => ({ start, end: start, text: GAPS[choice.next().value % GAPS.length] }));
        // Findings of one rule on one line are merged, so two that are moved apart may add a milder one.
        const after = told(rewritten(text, changes));
        expect(after).toEqual(expect.arrayContaining(told(text)));
        const rulesOf = (list: string[]) => new Set(list.map((each) => each.split(" ")[1]));
        expect(rulesOf(after)).toEqual(rulesOf(told(text)));
      }),
      runs(150),
    );
  });

  it.each([
    ["a macro", "#define SAME(index) (index)"],
    ["a helper", "template <class Index> __device__ Index SAME(Index index) { return index; }"],
  ])("when indices are wrapped in %s", (_kind, definition) => {
    fc.assert(
      fc.property(anyProgram, choices, (name, choice) => {
        const text = programs.get(name)!;
        const changes = subscripts(text)
          .filter(() => choice.next().value % 4 !== 0)
          .map(({ start, end }) => ({ start, end, text: `SAME(${text.slice(start, end)})` }));
        expect(verdicts(`${definition}\n${rewritten(text, changes)}`)).toEqual(verdicts(`\n${text}`));
      }),
      runs(150),
    );
  });
});

describe("no finding comes or goes when every call of the runtime", () => {
  const faulty = [...programs, ...programsIn(path.join(import.meta.dirname, "answers"))]
    .map(([, text]) => withoutMarkers(text))
    .filter((text) => /cudaStream|cudaMallocManaged/.test(text) && !/#define/.test(text));
  const told = (text: string) => verdicts(text).filter((verdict) => !/ (hint|info) /.test(verdict));

  it.each([
    [
      "is checked by a macro that names its line",
      'do { cudaError_t e = (call); if (e != cudaSuccess) { fprintf(stderr, "%d", __LINE__); exit(1); } } while (0)',
    ],
    [
      "is checked by one that resets the device",
      "do { if ((call) != cudaSuccess) { std::cerr << __LINE__; cudaDeviceReset(); std::exit(1); } } while (false)",
    ],
    ["is marked for a profiler", 'do { nvtxRangePushA("a"); call; nvtxRangePop(); } while (0)'],
    ["is logged", "do { call; std::string note; note.append(std::to_string(__LINE__)); } while (0)"],
  ])("%s", (_habit, body) => {
    fc.assert(
      fc.property(fc.constantFrom(...faulty), (text) => {
        const wrapped = text.replace(/^(\s+)(cuda[A-Z]\w*\(.*\));$/gm, (line, indent: string, call: string) =>
          call.includes(";") ? line : `${indent}WRAPPED(${call});`,
        );
        expect(told(`#define WRAPPED(call) ${body}\n${wrapped}`), text).toEqual(told(`\n${text}`));
      }),
      runs(60),
    );
  });
});

it("never throws on a program with tokens dropped, swapped or replaced", () => {
  const NUMBERS = ["0", "1", "-1", "1025", "2147483647", "4294967296", "1e30", "0.5"];
  const mutation = fc.record({
    at: fc.nat(),
    from: fc.nat(),
    how: fc.constantFrom("drop", "any", "alike", "alike", "number"),
  });
  fc.assert(
    fc.property(anyProgram, fc.array(mutation, { minLength: 1, maxLength: 4 }), (name, mutations) => {
      const text = mutations.reduce((current, { at, from, how }) => {
        const tokens = tokensOf(current);
        const token = tokens[at % tokens.length];
        const pool =
          how === "number"
            ? NUMBERS
            : tokens.filter(({ kind }) => how === "any" || kind === token.kind).map(({ text }) => text);
        return rewritten(current, [{ ...token, text: how === "drop" ? " " : ` ${pool[from % pool.length]} ` }]);
      }, programs.get(name)!);
      expect(() => findingsIn(text), text).not.toThrow();
    }),
    runs(1000),
  );
});
