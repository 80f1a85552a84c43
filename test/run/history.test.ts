import { chmodSync, mkdirSync, mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { historyEntryOf } from "../../toolchain/report/history-entry";
import { describeUnusedPin } from "../../toolchain/report/reference";
import { digest } from "../../toolchain/system/stored";
import { historyKeyOf, openHistory } from "../../toolchain/run/history";
import { readReportFile } from "../../toolchain/run/report-file";
import { ROOT } from "../toolchain/real-machine";
import { report, reportText } from "./recorded";

const { program } = report("vector-add");
const run = (number: number, from = "vector-add") => ({
  ...report(from),
  program,
  id: String(number).padStart(3, "0"),
});

function fresh() {
  const folder = mkdtempSync(path.join(ROOT, "history-"));
  const history = openHistory(folder);
  return { folder, history, ids: async () => (await history.list(program.path)).map(({ id }) => Number(id)) };
}

it("keeps the last twenty runs and the pinned one", async () => {
  const { history, ids } = fresh();
  for (let number = 1; number <= 30; number++) {
    await history.add(run(number));
    if (number === 2) await history.pin(program.path, run(2).id);
  }
  expect(await ids()).toEqual([...Array.from({ length: 20 }, (_, age) => 30 - age), 2]);
  expect(await history.reference(run(30))).toEqual(run(2));
  await history.pin(program.path, undefined);
  expect(await history.reference(run(30))).toEqual(run(29));
});

it("compares like with like, and not with a run that was cut short", async () => {
  const { history } = fresh();
  for (const each of [run(1), run(2, "profile"), run(3, "sanitize"), run(4, "crash")]) await history.add(each);
  const referenceOf = async (from: string) => (await history.reference(run(9, from)))?.id;
  expect(await Promise.all(["benchmark", "profile", "sanitize", "endless"].map(referenceOf))).toEqual([
    "001",
    "002",
    undefined,
    undefined,
  ]);
});

it("never sets a run on the CPU against a GPU's, and says when a pin is not used", async () => {
  const { history } = fresh();
  const onCpu = { ...run(2), mode: "emulate", trace: undefined } as const;
  for (const each of [run(1), onCpu]) await history.add(each);
  await history.pin(program.path, onCpu.id);
  expect(await history.reference({ ...onCpu, id: "009" })).toBeUndefined();
  expect(await history.reference(run(9))).toEqual(run(1));
  expect(describeUnusedPin(await history.list(program.path), historyEntryOf(run(9)))).toMatch(/not used.*on the CPU/);
});

/** The files of version 0.1.0, which anyone could read, and which knew nothing of targets. */
function storedByFirstRelease(reports, pinned: string) {
  const root = mkdtempSync(path.join(ROOT, "history-"));
  const folder = path.join(root, digest(program.path));
  mkdirSync(folder);
  const write = (name: string, json: object) =>
    writeFileSync(path.join(folder, name), JSON.stringify(json), { mode: 0o644 });
  for (const each of reports) {
    const { id, createdAt, mode, outcome, wallNs } = each;
    const entry = { id, createdAt, mode, outcome, args: [], wallNs, kernelsNs: 5, problems: 0, isPinned: false };
    write(`${id}.report.json`, each);
    write(`${id}.entry.json`, { version: 1, entry });
  }
  write("pinned.json", { version: 1, id: pinned });
  for (const each of [root, folder]) chmodSync(each, 0o755);
  return root;
}

it.skipIf(process.platform === "win32")("is closed to other users, with what was stored before", async () => {
  const root = storedByFirstRelease([run(1)], "001");
  const history = openHistory(root);
  await history.add({ ...run(2), program: { ...program, path: "/other.cu" } });
  const files = ["", ...readdirSync(root, { recursive: true, encoding: "utf8" })];
  expect(files.filter((name) => statSync(path.join(root, name)).mode & 0o077)).toEqual([]);
  expect(files).toHaveLength(8);
  expect(await history.load(program.path, "001")).toEqual(run(1));
});

it("belongs to a target, which inherits its own runs and pin from the file that they were stored under", async () => {
  const ofBeta = { ...run(2), program: { ...program, sources: [{ file: "/p/beta.cu", fingerprint: "" }] } };
  const history = openHistory(storedByFirstRelease([run(1), ofBeta], "001"));
  const of = (name: string, number: number, file = program.path) => ({
    ...run(number),
    program: { ...program, path: file, target: { name, project: "/p" } },
  });
  await history.add(run(3));
  expect((await history.reference(of("alpha", 4)))?.id).toBe("001");
  for (const each of [of("alpha", 4), of("alpha", 5, "/p/library.cu")]) await history.add(each);

  const listed = async (key: string) =>
    (await history.list(key)).map(({ id, isPinned }) => (isPinned ? `pinned ${id}` : id));
  expect(await listed(historyKeyOf(of("alpha", 0).program))).toEqual(["005", "004", "pinned 001"]);
  expect(await listed(program.path)).toEqual(["003", "002", "pinned 001"]);
});

it("loses none of the runs that are added at once", async () => {
  const { folder, ids } = fresh();
  await Promise.all([1, 2, 3, 4, 5].map((number) => openHistory(folder).add(run(number))));
  expect(await ids()).toEqual([5, 4, 3, 2, 1]);
});

it("survives damaged files", async () => {
  const { folder, history, ids } = fresh();
  for (const number of [1, 2, 3]) await history.add(run(number));
  for (const name of ["003.entry.json", "002.report.json", "pinned.json"])
    writeFileSync(path.join(folder, readdirSync(folder)[0], name), '{"vers');
  await history.add(run(4));
  expect(await ids()).toEqual([4, 2, 1]);
  expect(await history.reference(run(4))).toEqual(run(1));
});

it("keeps an id that looks like a path inside its folder", async () => {
  const { folder, history } = fresh();
  const odd = { ...run(1), id: "../outside" };
  await history.add(odd);
  expect(readdirSync(folder)).toHaveLength(1);
  expect(await history.load(program.path, odd.id)).toEqual(odd);
});

it("reads a report that PowerShell saved as UTF-16, and names a missing one", async () => {
  const file = path.join(ROOT, "报告 1.json");
  writeFileSync(file, `\uFEFF${reportText("fault")}`, "utf16le");
  expect(await readReportFile(file)).toEqual(report("fault"));
  await expect(readReportFile(`${file}x`)).rejects.toThrow(/报告 1\.jsonx: There is no such file/);
});
