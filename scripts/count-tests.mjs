// Prints the totals of a vitest JSON report on one line: node scripts/count-tests.mjs REPORT.json
import { readFileSync } from "node:fs";

const { testResults: files } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const count = (tests, status) => tests.filter((test) => test.status === status).length;

const tests = files.flatMap((file) => file.assertionResults);
// A file that fails to load, or fails in a hook, has no failed test to show for it.
const brokenFiles = files.filter((file) => file.status === "failed" && count(file.assertionResults, "failed") === 0);
const passed = count(tests, "passed");
const failed = count(tests, "failed");
console.log(`${passed} passed, ${failed + brokenFiles.length} failed, ${tests.length - passed - failed} skipped`);
