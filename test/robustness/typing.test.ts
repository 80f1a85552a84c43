// Whole programs typed a character at a time, through the real server and every rule.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { codes, startEditor } from "../lsp/editor";

const BUGS = readFileSync("examples/four-bugs.cu", "utf8");

/** Types `typed` between the other two, and gives the diagnostics after each character. */
async function* typing(before: string, typed: string, after = "") {
  const editor = await startEditor({ "a.cu": before + after });
  await editor.open("a.cu");
  let text = before;
  for (const character of typed) {
    const lines = text.split("\n");
    const cursor = { line: lines.length - 1, character: lines.at(-1)!.length };
    text += character;
    void editor.notify("textDocument/didChange", {
      textDocument: { ...editor.textDocument("a.cu"), version: text.length + 1 },
      contentChanges: [{ range: { start: cursor, end: cursor }, text: character }],
    });
    yield { text, diagnostics: await editor.pull("a.cu") };
  }
  expect(editor.all("window/logMessage").filter(({ type }) => type === 1)).toEqual([]);
}

it.each([
  ["scale", "missing-bounds-check"],
  ["sumHalves", "divergent-barrier"],
  ["firstColumn", "uncoalesced-access"],
])("keeps the other kernels' findings while %s is typed", async (name, own) => {
  const { 0: kernel, index } = new RegExp(`__global__ void ${name}[^]*?\n}`).exec(BUGS)!;
  const all = ["missing-bounds-check", "divergent-barrier", "uncoalesced-access"];
  const others = all.filter((rule) => rule !== own);
  let last;
  for await (const { text, diagnostics } of typing(BUGS.slice(0, index), kernel, BUGS.slice(index + kernel.length))) {
    last = codes(diagnostics);
    expect(last, text).toEqual(expect.arrayContaining(others));
  }
  expect(last.sort()).toEqual([...all, "memory-leak"].sort());
});

it("answers after each character of a correct program, and ends with no finding", async () => {
  let last;
  for await (const { diagnostics } of typing("", readFileSync("templates/reduction/main.cu", "utf8")))
    last = diagnostics;
  expect(codes(last)).toEqual([]);
});
