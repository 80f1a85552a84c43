// A fix must come out as the same C++, however the string around it is written.
import fc from "fast-check";
import { expect, it } from "vitest";
import { editAtOrigin } from "../../server/src/source/offset-map";
import { readNotebook, savedEdits } from "../../server/src/source/notebook";
import { readEmbedding } from "../../server/src/syntax/python/embedded";
import { loadPythonParser } from "../../server/src/syntax/python/parser";
import { applyEdits } from "../../server/src/workspace/edit-plan";
import { fuzzing } from "../fuzzing";
import { GUARDED, inPython, launching, notebook, UNGUARDED } from "./checking";

const indented = (code: string) => code.replace(/^(?=.)/gm, "    ");
const doubled = (code: string) => code.replace(/[{}]/g, "$&$&");
const escaped = (code: string) => code.replaceAll("\\", "\\\\");

const WAYS: Record<string, (code: string) => string> = {
  raw: (code) => `r'''${code}'''`,
  plain: (code) => `'''${escaped(code)}'''`,
  "f-string": (code) => `f'''${doubled(escaped(code))}'''`,
  format: (code) => `r'''${doubled(code)}'''.format()`,
  percent: (code) => `r'''${code.replaceAll("%", "%%")}''' % ()`,
  dedent: (code) => `textwrap.dedent('''\\\n${indented(escaped(code))}''')`,
  "one line": (code) => JSON.stringify(code),
};
const script = (expression: string) =>
  `import cupy as cp, textwrap  # 内核\nkernel = cp.RawKernel(${expression}, "scale")\n${launching()}`;

it.each(Object.keys(WAYS))("guards a kernel in a string: %s", async (way) => {
  const { fix } = await inPython({ "k.py": script(WAYS[way](UNGUARDED)) });
  const fixed = await fix("k.py");
  expect(fixed).toBe(script(WAYS[way](GUARDED)));
});

it("keeps a script's BOM and line ends", async () => {
  const saved = (code: string) => `\ufeff${script(WAYS.plain(code)).replaceAll("\n", "\r\n")}`;
  expect(await (await inPython({ "k.py": saved(UNGUARDED) })).fix("k.py")).toBe(saved(GUARDED));
});

it("changes no other byte of a notebook", async () => {
  const saved = (code: string) =>
    notebook("md:# 标题", "%pip install cupy", script(WAYS.raw(code)))
      .replace("é", "\\u00e9")
      .replaceAll("\n", "\r\n");
  expect(await (await inPython({ "k.ipynb": saved(UNGUARDED) })).fix("k.ipynb")).toBe(saved(GUARDED));
});

it("rounds a grid up in Python, unasked only where nothing else can depend on it", async () => {
  const start = `import cupy as cp\nkernel = cp.RawKernel('''${GUARDED}''', "scale")\n`;
  const named = `${start}blocks = 1000 // 256\n${launching(1000, "blocks")}`;
  const project = await inPython({ "inline.py": start + launching(1000, "n // 256"), "named.py": named });
  expect(await project.fix("inline.py")).toBe(start + launching());
  expect((await project.check()).findings).toMatchObject([
    { rule: "incomplete-grid", fixes: [{ isSafe: false, edits: [{ text: "(1000 + 255) // 256" }] }] },
  ]);
});

it("offers no fix that would write a field's value over the field", async () => {
  const code = `__global__ void k(float* v, int n) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }}
void run(float* v) {{ k<<<1000 / {SIZE}, {SIZE}>>>(v, 1000); }}`;
  const { check } = await inPython({ "k.py": `SIZE = 256\nload_inline("k", "", f"""${code}""")` });
  expect((await check()).findings).toMatchObject([{ rule: "incomplete-grid", fixes: [] }]);
});

const TEXT = fc.array(fc.constantFrom("a", " ", "\nb", "{", "}", "%", '"', "\\n", "é", ";"), { maxLength: 6 });
const editsOf = (length: number) =>
  fc.tuple(fc.nat(length), fc.nat(8), TEXT).map(([start, reach, text]) => ({
    start,
    end: Math.min(length, start + reach),
    text: text.join(""),
  }));

it("maps any edit to one that Python reads back as that edit", async () => {
  const parser = await loadPythonParser();
  const code = `${UNGUARDED}// "a\\n" 100% {}\n`;
  const sourceOf = (text: string) =>
    readEmbedding({ path: "k.py", text }, { parser, load: () => undefined }).sources[0].file;
  const wrap = (way: string) => `import textwrap\nRawKernel(${WAYS[way](code)}, "scale")`;
  let mapped = 0;
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(WAYS)), editsOf(code.length), (way, edit) => {
      const file = sourceOf(wrap(way));
      const made = editAtOrigin({ location: { file, ...edit }, text: edit.text });
      const expected = applyEdits(code, [edit]).text;
      // Python's dedent tidies blank lines, and the line of the closing quotes has no indent to go by.
      if (!made || (way === "dedent" && (/^ +$/m.test(expected) || edit.end === code.length))) return;
      mapped++;
      expect(sourceOf(applyEdits(wrap(way), [{ ...made.location, text: made.text }]).text).text).toBe(expected);
    }),
    fuzzing(300),
  );
  expect(mapped).toBeGreaterThan(150);
});

it("maps any edit of a cell to the JSON, one line an item", () => {
  const cell = 'a = "é\\n"\n\tb\nlast';
  fc.assert(
    fc.property(editsOf(cell.length), (edit) => {
      const text = notebook(cell, "next");
      const { notebook: cells } = readNotebook({ path: "k.ipynb", text });
      const saved = JSON.parse(applyEdits(text, savedEdits(cells!, [edit])).text);
      const lines = applyEdits(cell, [edit]).text.split(/(?<=\n)/);
      expect(saved.cells.map(({ source }) => source.filter(Boolean))).toEqual([lines.filter(Boolean), ["next"]]);
    }),
    fuzzing(200),
  );
});
