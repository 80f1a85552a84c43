import { expect, it } from "vitest";
import { indexFolder } from "../../server/src/workspace/indexing";
import { candidatesIn } from "../../server/src/workspace/surroundings";
import { uncheckedInEditor } from "../../server/src/workspace/unchecked";
import { createWorkspace } from "../../server/src/workspace/workspace";
import { createProject } from "./project";

function withCallers(count: number, length: number) {
  const caller = `void go() { add<<<1, 1>>>(); }${" ".repeat(length)}`;
  const callers = Object.fromEntries(Array.from({ length: count }, (_, i) => [`u${i}.cu`, caller]));
  const { root, at } = createProject({ "k.cu": "__global__ void add() {}", ...callers });
  return { root, file: at("k.cu"), workspace: createWorkspace({ folders: [{ base: root, configuration: {} }] }) };
}

it.each([
  [30, 0, 30, []],
  [10, 150_000, 4, [{ unchecked: "callers", message: expect.stringContaining("only 4 of the 10 files") }]],
])(
  "gives an editor, of %i callers of %i characters, %i, and says so if that is not all",
  (count, length, heard, said) => {
    const { workspace, root, file } = withCallers(count, length);
    Array.from(indexFolder(workspace, root));
    expect(workspace.jobFor(file).launchers).toHaveLength(heard);
    expect(workspace.allJobsFor(file).flatMap(({ launchers }) => launchers)).toHaveLength(count);
    expect(uncheckedInEditor(workspace, file)).toMatchObject(said);
  },
);

it("says that the search for callers ended at its limit, until one comes to the end", () => {
  const { workspace, root, file } = withCallers(5, 0);
  Array.from(workspace.index.add(file));
  Array.from(candidatesIn(workspace, root, false, 3));
  expect(uncheckedInEditor(workspace, file)).toMatchObject([
    { unchecked: "search", message: expect.stringContaining("limit of 3 files") },
  ]);
  Array.from(indexFolder(workspace, root));
  expect(uncheckedInEditor(workspace, file)).toEqual([]);
});
