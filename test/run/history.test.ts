import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { openHistory } from "../../toolchain/run/history";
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
