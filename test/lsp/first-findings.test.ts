// An edit to a helper that every kernel calls spoils them all, so the whole file takes many slices on any machine.
import { expect, it } from "vitest";
import { launching, LEAKS } from "../workspace/project";
import { codes, PATIENCE, startEditor } from "./editor";

const COUNT = 600;
const HELPER = "__device__ int place() {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  return i;\n}\n";
const stage = (index: number) =>
  `__global__ void scale(float* v) { v[place()] *= 2.0f; }\n${launching(1024, "d", `stage${index}`)}`.replaceAll(
    "scale",
    `scale${index}`,
  );
const LONG = HELPER + Array.from({ length: COUNT }, (_, index) => stage(index)).join("") + LEAKS;
/** Puts a finding in the helper and one in each kernel, and moves the rest down by two lines. */
const BREAK = ["  return i;", "  int none[2];\n  none[2] = 0;\n  return i + 1;"] as const;

function expectFirst(diagnostics, leakBefore) {
  expect(codes(diagnostics)).toEqual(["memory-leak", "out-of-bounds"]);
  const [leak, inHelper] = diagnostics.filter(({ severity }) => severity < 4);
  expect([leak.range.start.line, inHelper.range.start.line]).toEqual([leakBefore.range.start.line + 2, 3]);
}

const leakOf = (diagnostics) => diagnostics.find(({ code }) => code === "memory-leak");

it("answers a pull with the edited function's findings, and asks for another when the rest are ready", async () => {
  const editor = await startEditor({ "a.cu": LONG });
  await editor.open("a.cu");
  const leak = leakOf(await editor.pull("a.cu"));
  void editor.replace("a.cu", ...BREAK);
  expectFirst(await editor.pull("a.cu"), leak);
  editor.received.length = 0;
  await expect.poll(() => editor.all("workspace/diagnostic/refresh"), PATIENCE).not.toEqual([]);
  const whole = await editor.pull("a.cu");
  expect(codes(whole)).toHaveLength(COUNT + 2);
  expect(leakOf(whole).range.start.line).toBe(leak.range.start.line + 2);
});

it("pushes them first, and then the whole", async () => {
  const editor = await startEditor({ "a.cu": LONG }, { capabilities: {} });
  await editor.open("a.cu");
  await expect.poll(() => editor.pushed("a.cu"), PATIENCE).toBeDefined();
  const leak = leakOf(editor.pushed("a.cu"));
  await editor.replace("a.cu", ...BREAK);
  await expect.poll(() => codes(editor.pushed("a.cu"))?.length, PATIENCE).toBe(COUNT + 2);
  const pushes = editor.all("textDocument/publishDiagnostics").map(({ diagnostics }) => diagnostics);
  expectFirst(
    pushes.find((each) => codes(each)!.length > 1),
    leak,
  );
});

it("gives only the whole to a client that cannot be asked to pull again", async () => {
  const editor = await startEditor({ "a.cu": LONG }, { capabilities: { textDocument: { diagnostic: {} } } });
  await editor.open("a.cu");
  await editor.pull("a.cu");
  void editor.replace("a.cu", ...BREAK);
  expect(codes(await editor.pull("a.cu"))).toHaveLength(COUNT + 2);
});
