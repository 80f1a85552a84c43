import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { openHistory } from "../../../toolchain/run/history";
import { recordedReportFor } from "../harness/reports";
import type { Session } from "../harness/session";
import { chooseFile, notification, pick, runCommand } from "../harness/workbench";
import { needing, noting, stepsIn } from "./steps";

const fixture = (name: string) => `test/fixtures/reports/${name}.json`;

export function testReports(session: Session) {
  const { show, expectPage, expectRuns, press, runPage, startAfresh } = stepsIn(session);
  const copyOf = (name: string) => session.sandbox.write(`reports/${name}.json`, readFileSync(fixture(name)));

  async function openReport(file: string) {
    await runCommand(session.page, "Warpwise: Open Report");
    await chooseFile(session.page, file);
    await expectPage(".byline").toContain(`Opened from ${path.basename(file)}`);
  }

  /** Shows a file that has these recorded runs as its history, oldest first. */
  async function showWithHistory(name: string, text: string, recorded: string[]) {
    const file = session.sandbox.write(name, text);
    const history = openHistory(path.join(session.sandbox.env.WARPWISE_CACHE_DIR, "history"));
    for (const [age, each] of recorded.entries())
      await history.add({ ...JSON.parse(recordedReportFor(fixture(each), file)), id: `0${age}` });
    await show(name);
    await runCommand(session.page, "Warpwise: Show Timings");
    await expectPage(".heading").toContain(path.basename(name));
  }

  describe("a report", () => {
    needing("nvcc");
    beforeEach(startAfresh);

    it("opens over a build error and beside the history, is compared with a run or a file, and closes", async () => {
      const { page } = session;
      await showWithHistory("reports/mine.cu", "int main() { return nothing; }\n", ["swapped-before"]);
      await runCommand(page, "Warpwise: Run CUDA Program");
      await expectPage().toContain("did not build");
      await openReport(copyOf("swapped-after"));
      await expectPage().toMatch(/^(?![^]*did not build)[^]*History of mine\.cu/);

      await pick(page, () => runCommand(page, "Warpwise: Compare With"), "kernels");
      await expectPage("#compare").toMatch(/× slower/);
      const other = copyOf("vector-add");
      await pick(page, () => runCommand(page, "Warpwise: Compare With"), "A report file");
      await chooseFile(page, other);
      await expectPage("#compare").toMatch(/with vector-add\.json[^]*not in this run/);

      await press("Close the report");
      await expectPage(".heading").toMatch(/^(?![^]*Opened)mine\.cu/);
    });

    it("says that a pinned run of another kind is not used", async () => {
      await showWithHistory("reports/pinned.cu", "", ["profile", "vector-add"]);
      await (await runPage()).getByLabel("Compare other runs with this one").last().click();
      await expectPage("#compare").toMatch(/The pinned run was not used.*profile/);
    });

    it("names no command of the terminal in its advice", async () => {
      const report = {
        ...JSON.parse(readFileSync(fixture("untraced"), "utf8")),
        unavailable: { cause: "no-cuda-calls" },
      };
      await openReport(session.sandbox.write("reports/idle.json", JSON.stringify(report)));
      await expectPage().toMatch(/^(?![^]*warpwise doctor)[^]*let the doctor check the environment/);
    });

    it("says how its times of copies differ, and the next one starts at the top", async () => {
      await openReport(copyOf("streams"));
      await expectPage().toMatch(/Copies\s+5\.33 ms/);
      await expectPage("#time").toMatch(/3\.36 ms[^]*copies took 5\.33 ms, and the part .* is under Kernels/);
      await expectPage("#copies").toMatch(/together they took 5\.29 ms, less than their sum.*memsets.*5\.33 ms/);

      const scrolled = async () => (await runPage()).locator("body").evaluate(() => window.scrollY);
      await (await runPage()).locator("#export").scrollIntoViewIfNeeded();
      await expect.poll(scrolled).toBeGreaterThan(0);
      await openReport(copyOf("fault"));
      await expect.poll(scrolled).toBe(0);
    });

    it("looks for a fault in its own program, or says that this is not here", async () => {
      const { page, sandbox } = session;
      await show("reports/in-view.cu", noting('"in view"'));
      await openReport(copyOf("fault"));
      await press("Find the line and the thread");
      await notification(page, "fault.cu, which is not on this machine").waitFor();

      const faulty = sandbox.write("reports/faulty.cu", noting('"faulty"'));
      await openReport(sandbox.write("reports/here.json", recordedReportFor(fixture("fault"), faulty)));
      await press("Find the line and the thread");
      await expectPage(".heading").toMatch(/faulty\.cu\s+Check/);
      await expectRuns("reports", ["faulty"]);
    });
  });
}
