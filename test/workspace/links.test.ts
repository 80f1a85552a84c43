import { rmSync } from "node:fs";
import path from "node:path";
import { expect, it, vi } from "vitest";
import { createBackground } from "../../server/src/workspace/background";
import { indexChange, indexFolder } from "../../server/src/workspace/indexing";
import { contextsOf, launchersOf } from "../../server/src/workspace/links";
import { createWorkspace } from "../../server/src/workspace/workspace";
import { createProject, type Files } from "./project";

const DEFINE = "__global__ void add() {}\n";
const LAUNCH = "void go() { add<<<1, 1>>>(); }\n";

function indexed(files: Files) {
  const project = createProject(files);
  const workspace = createWorkspace({ folders: [{ base: project.root, configuration: {} }] });
  Array.from(indexFolder(workspace, project.root));
  const names = (found: readonly string[]) =>
    found.map((file) => path.relative(project.root, file).replaceAll("\\", "/"));
  return {
    ...project,
    workspace,
    names,
    launchers: (file: string) => names(launchersOf(workspace.index, project.at(file))),
    contexts: (file: string) => names(contextsOf(workspace.index, project.at(file))),
  };
}

it("links a kernel to a launch in another folder", () => {
  expect(indexed({ "lib/k.cu": DEFINE, "app/main.cu": LAUNCH }).launchers("lib/k.cu")).toEqual(["app/main.cu"]);
});

it("does not link a launcher that has its own kernel of the name, even through a header", () => {
  const { launchers } = indexed({
    "k.cu": DEFINE,
    "a.cu": DEFINE + LAUNCH,
    "b.cu": `#include "b.h"\n${LAUNCH}`,
    "b.h": DEFINE,
  });
  expect(launchers("k.cu")).toEqual([]);
});

it("keeps programs apart that share a kernel's name", () => {
  const { launchers } = indexed({
    "a/k.cu": DEFINE,
    "a/main.cu": LAUNCH,
    "b/k.cu": DEFINE,
    "b/main.cu": LAUNCH,
    "c/main.cu": LAUNCH,
  });
  expect([launchers("a/k.cu"), launchers("b/k.cu")]).toEqual([["a/main.cu"], ["b/main.cu"]]);
});

it("tells two definitions in one folder apart by the header they share with the launcher", () => {
  const { launchers } = indexed({
    "one.cu": DEFINE,
    "two.cu": `#include "two.h"\n${DEFINE}`,
    "two.h": "",
    "main.cu": `#include "two.h"\n${LAUNCH}`,
  });
  expect([launchers("one.cu"), launchers("two.cu")]).toEqual([[], ["main.cu"]]);
});

it("takes every launcher, and one for each kernel first", () => {
  const many = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`m${index}.cu`, LAUNCH]));
  const found = indexed({
    ...many,
    "k.cu": `${DEFINE}__global__ void rare() {}`,
    "z.cu": "void f() { rare<<<1, 1>>>(); }",
  }).launchers("k.cu");
  expect(found).toHaveLength(21);
  expect(found[1]).toBe("z.cu");
});

it("judges a header in the source that launches its kernel through another header, round a cycle", () => {
  const { contexts } = indexed({
    "k.cuh": `#include "go.cuh"\n${DEFINE}`,
    "go.cuh": `#include "k.cuh"\n${LAUNCH}`,
    "main.cu": '#include "go.cuh"',
    "other.cu": "",
  });
  expect(contexts("k.cuh")).toEqual(["main.cu"]);
});

it("finds a quoted header in a usual folder with nothing configured", () => {
  const { workspace, at, names } = indexed({
    "include/lib/k.cuh": DEFINE,
    "src/a/main.cu": '#include "lib/k.cuh"\n#include <lib/k.cuh>',
  });
  expect(names(workspace.specFor(at("src/a/main.cu")).includePaths)).toEqual(["include"]);
});

it("forgets the files of a deleted folder", () => {
  const { workspace, at, launchers } = indexed({ "k.cu": DEFINE, "app/main.cu": LAUNCH });
  rmSync(at("app"), { recursive: true });
  Array.from(indexChange(workspace, at("app")));
  expect(launchers("k.cu")).toEqual([]);
});

it("does no background work while the user types", () => {
  vi.useFakeTimers();
  const done: string[] = [];
  const background = createBackground(
    () => done.push("settled"),
    (error) => expect.fail(String(error)),
  );
  const task = function* (name: string) {
    yield done.push(name);
  };
  background.enqueue("a", task("ordinary"));
  background.enqueue("b", task("replaced"), true);
  background.enqueue("b", task("urgent"), true);
  for (let keystroke = 0; keystroke < 10; keystroke++) {
    background.yieldToUser();
    vi.advanceTimersByTime(100);
  }
  const whileTyping = [...done];
  vi.runAllTimers();
  vi.useRealTimers();
  expect(whileTyping).toEqual([]);
  expect(done).toEqual(["urgent", "ordinary", "settled"]);
});
