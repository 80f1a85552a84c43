import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { recordedKernelReport } from "../../harness/recorded";
import type { Session } from "../harness/session";
import { pretendThereAreGpus, putOnPath } from "../harness/stand-ins";
import { chooseFile, panelPage, runCommand, saveAs } from "../harness/workbench";
import { needing, stepsIn } from "./steps";

const source = (name: string) => readFileSync(`test/harness/programs/${name}.cu`, "utf8");

export function testKernelPage(session: Session) {
  const { show, startAfresh } = stepsIn(session);
  const kernelPage = () => panelPage(session.page, "kernel");
  const expectPage = () => expect.poll(async () => (await kernelPage()).locator("body").innerText());
  const press = async (name: string) => (await kernelPage()).getByRole("button", { name, exact: true }).click();
  const lens = (title: string) => session.page.locator(".codelens-decoration a", { hasText: title });

  /** With the paths of the machine that recorded it. */
  async function openRecorded(name: string) {
    const report = session.sandbox.write(`alone/${name}.json`, JSON.stringify(recordedKernelReport(name)));
    await runCommand(session.page, "Warpwise: Open Report");
    await chooseFile(session.page, report);
    await expectPage().toContain(`from ${name}.json`);
  }

  describe("one kernel", () => {
    needing("nvcc");
    afterAll(() => session.sandbox && pretendThereAreGpus(session.sandbox));

    it("runs from its lens on the CPU, with the user's sizes, and is kept as a file", async () => {
      const { page, sandbox } = session;
      putOnPath(sandbox, "nvidia-smi", "echo 'No devices were found'; exit 6");
      await startAfresh();
      await show("alone/solve.cu", source("solve"));
      await lens("Run Kernel").nth(1).click();
      await expectPage().toMatch(/^solve\s[^]*no fault was found[^]*float C\[16,789\]/);
      await (await kernelPage()).getByRole("textbox", { name: "M", exact: true }).fill("7");
      await press("Keep as a file");
      await saveAs(page, path.join(sandbox.workspace, "alone", "mine.cu"));
      expect(readFileSync(path.join(sandbox.workspace, "alone", "mine.cu"), "utf8")).toMatch(
        /#include "solve.cu"[^]*const int M = 7;/,
      );
    });

    it("shows a GPU's wrong output and its sweep, and applies the best with one click", async () => {
      await startAfresh();
      await show("alone/transpose.cu", source("transpose"));
      const file = path.join(session.sandbox.workspace, "alone", "transpose.cu");
      await openRecorded("kernel-wrong");
      await expectPage().toMatch(/differs[^]*row 1984, column 0[^]*block \(62, 0\)[^]*no improvement/);
      await openRecorded("tuning-transpose");
      await expectPage().toMatch(/× as fast as block = 32x8[^]*peak bandwidth/);
      await press("Apply");
      await expectPage().toContain("Changed transpose.cu:30, transpose.cu:31.");
      await runCommand(session.page, "File: Save All");
      const { variants, best } = recordedKernelReport("tuning-transpose");
      const [x, y] = variants[best].launch.block;
      await expect
        .poll(() => readFileSync(file, "utf8"))
        .toContain(`block(${x}, ${y});\n  dim3 grid((cols + ${x - 1}) / ${x}, (rows + ${y - 1}) / ${y});`);
    });
  });
}
