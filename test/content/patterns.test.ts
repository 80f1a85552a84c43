import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { positionAt } from "../../server/src/source/file";
import { read } from "../features/document";
import { readTable } from "./nvcc";

const { unit } = read(readFileSync("test/content/patterns/patterns.cu", "utf8"));
const { kernels } = createAnalyser().analyse(unit);

it.each(readTable("test/content/patterns/measured.tsv"))("predicts the H100's count for $kernel", (row) => {
  const probes = kernels
    .find(({ name }) => name === row.kernel)!
    .accesses.filter(({ space, op }) => space === row.space && op === row.op)
    .map(({ location, transactions }) => [positionAt(unit.file, location.start).line, transactions]);
  expect(probes).toEqual([[Number(row.line), Number(row.transactions_per_request)]]);
});
