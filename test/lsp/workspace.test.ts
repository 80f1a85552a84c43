import { renameSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FITS, IGNORES_LENGTH, launching, LEAKS, OVERRUNS, UNGUARDED } from "../workspace/project";
import { codes, PATIENCE, startEditor } from "./editor";

const INCLUDE = '#include "k.cuh"\n';
const BOUNDS = ["missing-bounds-check"];

describe("across files", () => {
  it("judges an open header by the launch in a closed file, and follows that file on disk", async () => {
    const editor = await startEditor({
      "include/k.cuh": IGNORES_LENGTH,
      "src/main.cu": INCLUDE + launching(1024, "d, n"),
    });
    const found = async () => codes(await editor.pull("include/k.cuh"));
    await editor.open("include/k.cuh");
    await expect.poll(found, PATIENCE).toEqual([]);
    editor.write({ "src/main.cu": INCLUDE + launching(1000, "d, n") });
    editor.received.length = 0;
    await editor.watched({ "src/main.cu": 2 });
    await expect.poll(() => editor.all("workspace/diagnostic/refresh"), PATIENCE).not.toEqual([]);
    expect(await found()).toEqual(BOUNDS);
  });

  it("refreshes the users of a header as it is edited, and again when the edit is discarded", async () => {
    const files = { "n.h": "#define N 1024\n", "a.cu": `#include "n.h"\n${UNGUARDED}${launching("N")}` };
    const editor = await startEditor(files, { capabilities: {} });
    await Promise.all([editor.open("a.cu"), editor.open("n.h")]);
    await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual([]);
    await editor.replace("n.h", "1024", "1000");
    await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(BOUNDS);
    await editor.close("n.h");
    await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual([]);
  });

  it("shows what an open file's launch does to a closed header, until that file closes", async () => {
    const editor = await startEditor({ "k.cuh": UNGUARDED, "main.cu": INCLUDE + launching(1000) });
    await editor.open("main.cu");
    expect(codes(await editor.pull("main.cu"))).toEqual([]);
    await expect.poll(() => codes(editor.pushed("k.cuh")), PATIENCE).toEqual(BOUNDS);
    await editor.close("main.cu");
    await expect.poll(() => editor.pushed("k.cuh"), PATIENCE).toEqual([]);
  });

  it("follows a launcher as it is created, renamed and deleted", async () => {
    const capabilities = { textDocument: { publishDiagnostics: { relatedInformation: true } } };
    const editor = await startEditor({ "k.cu": UNGUARDED }, { capabilities });
    const launcher = () =>
      editor.pushed("k.cu").flatMap((each) => each.relatedInformation.map(({ location }) => location.uri));
    await editor.open("k.cu");
    await expect.poll(() => codes(editor.pushed("k.cu")), PATIENCE).toEqual([]);
    editor.write({ "app/main.cu": `__global__ void scale(float*);\n${launching(1000)}` });
    await editor.watched({ "app/main.cu": 1 });
    await expect.poll(launcher, PATIENCE).toContain(editor.uri("app/main.cu"));
    renameSync(editor.at("app"), editor.at("moved"));
    await editor.watched({ app: 3, moved: 1 });
    await expect.poll(launcher, PATIENCE).toContain(editor.uri("moved/main.cu"));
    rmSync(editor.at("moved/main.cu"));
    await editor.watched({ "moved/main.cu": 3 });
    await expect.poll(() => codes(editor.pushed("k.cu")), PATIENCE).toEqual([]);
  });
});

describe("configuration", () => {
  it("gives each folder its own settings, and takes in a new folder", async () => {
    const program = UNGUARDED + launching("N");
    const settings = { a: { defines: ["N=1000"] }, b: { defines: ["N=1024"] }, c: { check: { enable: false } } };
    const editor = await startEditor(
      { "a/x.cu": program, "b/x.cu": program, "c/x.cu": LEAKS },
      { folders: ["a", "b"], settings },
    );
    const found = async (name: string) => codes(await editor.pull(name));
    await Promise.all(["a/x.cu", "b/x.cu", "c/x.cu"].map((name) => editor.open(name)));
    expect([await found("a/x.cu"), await found("b/x.cu"), await found("c/x.cu")]).toEqual([
      BOUNDS,
      [],
      ["memory-leak"],
    ]);
    expect(await editor.request("warpwise/compileOptions", { textDocument: editor.textDocument("b/x.cu") })).toEqual({
      includePaths: [],
      defines: ["N=1024"],
    });
    await editor.notify("workspace/didChangeWorkspaceFolders", {
      event: { added: [{ name: "c", uri: editor.uri("c") }], removed: [] },
    });
    expect(await found("c/x.cu")).toEqual([]);
  });

  it("takes settings that a client pushes", async () => {
    const editor = await startEditor({ "a.cu": LEAKS }, { capabilities: {} });
    await editor.open("a.cu");
    await expect.poll(() => editor.pushed("a.cu"), PATIENCE).toMatchObject([{ code: "memory-leak" }]);
    await editor.notify("workspace/didChangeConfiguration", {
      settings: { warpwise: { check: { rules: { "memory-leak": "hint", leak: "off" } } } },
    });
    await expect.poll(() => editor.pushed("a.cu"), PATIENCE).toMatchObject([{ severity: 4 }]);
    await expect
      .poll(() => editor.all("window/showMessage"), PATIENCE)
      .toMatchObject([{ message: expect.stringContaining("'leak'") }]);
  });

  it("marks a wrong key in warpwise.json, goes on checking, and follows the file", async () => {
    const editor = await startEditor({ "a.cu": LEAKS, "warpwise.json": '{ "exlude": ["a.cu"] }' });
    await editor.open("a.cu");
    expect(codes(await editor.pull("a.cu"))).toEqual(["memory-leak"]);
    await expect
      .poll(() => editor.pushed("warpwise.json"), PATIENCE)
      .toMatchObject([{ message: expect.stringContaining("'exlude'") }]);
    expect(editor.all("client/registerCapability")[0].registrations[0].method).toBe("workspace/didChangeWatchedFiles");
    editor.write({ "warpwise.json": '{ "exclude": ["a.cu"] }' });
    await editor.watched({ "warpwise.json": 2 });
    expect(await editor.pull("a.cu")).toEqual([]);
    await expect.poll(() => editor.pushed("warpwise.json"), PATIENCE).toEqual([]);
  });
});

describe("the workspace check", () => {
  it("reports progress, publishes the findings of closed files, and keeps them true", async () => {
    const editor = await startEditor({
      "a.cu": LEAKS,
      "b.cu": OVERRUNS,
      "c.cu": LEAKS,
      "open.cu": LEAKS,
      "binary.cu": new Uint8Array(9),
    });
    await editor.open("open.cu", FITS);
    const { findings, ...result } = await editor.request("warpwise/checkWorkspace", {});
    expect(result).toMatchObject({
      files: 4,
      kernels: { analysed: 2 },
      refused: [{ uri: editor.uri("binary.cu") }],
      wasCancelled: false,
    });
    expect(findings.error + findings.warning).toBe(3);
    expect([codes(editor.pushed("a.cu")), codes(editor.pushed("b.cu"))]).toEqual([["memory-leak"], BOUNDS]);
    expect(
      editor
        .all("$/progress")
        .map(({ value }) => value.kind)
        .join(),
    ).toMatch(/^begin(,report)+,end$/);

    editor.write({ "a.cu": OVERRUNS });
    rmSync(editor.at("b.cu"));
    await editor.watched({ "a.cu": 2, "b.cu": 3 });
    await editor.open("c.cu");
    await expect
      .poll(() => ["a.cu", "b.cu", "c.cu"].map((name) => codes(editor.pushed(name))), PATIENCE)
      .toEqual([BOUNDS, [], []]);
  });

  it("answers other requests meanwhile, and can be cancelled", async () => {
    const files = Object.fromEntries(
      Array.from({ length: 2000 }, (_, index) => [`f${index}.cu`, OVERRUNS.replace("1000", `${index}1`)]),
    );
    const editor = await startEditor(files);
    const checking = editor.request("warpwise/checkWorkspace", {});
    await expect.poll(() => editor.all("$/progress").length, PATIENCE).toBeGreaterThan(0);
    await editor.open("untitled:1", LEAKS);
    expect(codes(await editor.pull("untitled:1"))).toEqual(["memory-leak"]);
    await editor.notify("window/workDoneProgress/cancel", { token: editor.all("$/progress")[0].token });
    const result = await checking;
    expect(result).toMatchObject({ wasCancelled: true, refused: [] });
    expect(result.files).toBeLessThan(2000);
  });
});
