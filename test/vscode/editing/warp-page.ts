// The Warp page in a real editor. These share the editor of rendered.test.ts.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { findOnPath } from "../../on-path";
import type { useSession } from "../harness/session";
import { goTo, openFile, panelPage, runCommand } from "../harness/workbench";

const FIVE = readFileSync("test/vscode/editing/five.cu", "utf8");
const GATHER = `__global__ void gather(float* out, const float* in, const int* map) {
  int i = threadIdx.x;
  out[i] = in[map[i]];
}
int main() {
  float *in, *out; int* map;
  cudaMalloc(&in, 4096); cudaMalloc(&out, 128); cudaMallocManaged(&map, 128); cudaMemset(in, 0, 4096);
  for (int i = 0; i < 32; i++) map[i] = 8 * i;
  gather<<<1, 32>>>(out, in, map);
  cudaDeviceSynchronize(); cudaFree(in); cudaFree(out); cudaFree(map);
}
`;
const FORGETFUL = `__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
int main() {
  const int n = 1000;
  float data[n] = {1}, *in, *out;
  cudaMalloc(&in, sizeof(data));
  cudaMalloc(&out, sizeof(data));

  twice<<<4, 256>>>(in, out, n);
  cudaMemcpy(data, out, sizeof(data), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return cudaGetLastError() || data[0] != 2;
}
`;
const hasNvcc = findOnPath("nvcc") !== undefined;

export function testWarpPage(session: ReturnType<typeof useSession>) {
  async function show(name: string, text: string) {
    const file = session.sandbox.write(name, text);
    await runCommand(session.page, "View: Close All Editor Groups");
    await openFile(session.page, file);
  }

  /** Puts the cursor at the ‸ of `marked`. */
  function goToText(text: string, marked: string) {
    const before = text.slice(0, text.indexOf(marked.replace("‸", "")) + marked.indexOf("‸")).split("\n");
    return goTo(session.page, before.length, before.at(-1)!.length + 1);
  }

  const warp = async (selector = "body") => (await panelPage(session.page, "warp")).locator(selector);
  const textOfPage = async () => (await warp()).innerText();

  describe("the Warp page", () => {
    it("gives each thread's share of a grid-stride loop, and drops the picture in another kernel", async () => {
      await show("share/five.cu", FIVE);
      await goToText(FIVE, "stride<‸<<");
      await runCommand(session.page, "Warpwise: Show Warp View");
      await expect.poll(textOfPage).toContain("each takes 128 elements");
      expect(await textOfPage()).not.toContain("no thread");
      await goToText(FIVE, "int ‸q");
      await expect.poll(textOfPage).toContain("Put the cursor on a memory access");
    });

    it("draws a launch's buffers beside the finding on an input never copied in, and follows the cure", async () => {
      const { page } = session;
      const finding = page.locator(".markers-panel .monaco-list-row", { hasText: "uninitialised-read" });
      const buffers = async () => (await warp("#buffers")).innerText();
      await show("buffers/forgetful.cu", FORGETFUL);
      await runCommand(page, "Problems: Focus on Problems View");
      await page.getByPlaceholder("Filter (e.g. text").fill("forgetful");
      await finding.first().waitFor();
      await runCommand(page, "View: Focus Active Editor Group");
      await goToText(FORGETFUL, "twice<‸<<");
      await runCommand(page, "Warpwise: Show Warp View");
      await expect.poll(buffers).toMatch(/in 1,000 × 4 B\s+Written before: none\s+Read: all\s+out [^]*Written: all/);

      await goTo(page, 10);
      await page.keyboard.insertText("cudaMemcpy(in, data, sizeof(data), cudaMemcpyHostToDevice);");
      await expect.poll(buffers).toMatch(/in 1,000 × 4 B\s+Written before: all/);
      await expect.poll(() => finding.count()).toBe(0);
      await goToText(FORGETFUL, "i < ‸n");
      await page.keyboard.insertText("8 + ");
      await goTo(page, 11, 10);
      await expect.poll(buffers).toMatch(/Written: all\s+Past the end: \[1000…1007\]/);
      await runCommand(page, "File: Revert File");
    });

    it("shows one kernel's chart in view at 1440 × 900, and says when it is out of date", async ({ skip }) => {
      skip(!hasNvcc, "no nvcc on PATH");
      const { page } = session;
      const size = page.viewportSize()!;
      await page.setViewportSize({ width: 1440, height: 900 });
      await show("chart/five.cu", FIVE);
      await goToText(FIVE, "a * ‸x[i]");
      await runCommand(page, "Warpwise: Show Warp View");
      await expect.poll(textOfPage).toMatch(/^x\[i\]/);

      await goToText(FIVE, "s[‸5000]");
      await runCommand(page, "Warpwise: Show Occupancy Chart");
      await expect.poll(textOfPage).toMatch(/^Occupancy of big[^]*19\.5 KiB/);
      expect(await textOfPage()).not.toContain("x[i]");
      const isInView = (chart: Element) =>
        chart.getBoundingClientRect().top >= 0 && chart.getBoundingClientRect().bottom <= innerHeight;
      expect(await (await warp("#occupancy")).evaluate(isInView)).toBe(true);

      await goToText(FIVE, "s[‸5000]");
      await page.keyboard.insertText("1");
      await expect.poll(textOfPage).toMatch(/^Occupancy of big\s*Out of date\s*The file does not compile.*shared/);
      await page.keyboard.press("Delete");
      await page.keyboard.insertText("0");
      await expect.poll(textOfPage).toMatch(/^Occupancy of big\s*\d+%[^]*39\.1 KiB/);
      await runCommand(page, "File: Revert File");
      await page.setViewportSize(size);
    });

    it("gives what a run on the CPU measured where data is the address, until the code changes", async ({ skip }) => {
      skip(!hasNvcc, "no nvcc on PATH");
      const { page } = session;
      const hint = page.locator(".view-line", { hasText: /in:\smeasured\son\sthe\sCPU,\s32\stransactions/ });
      await show("measured/gather.cu", GATHER);
      await goToText(GATHER, "= ‸in[");
      await runCommand(page, "Warpwise: Show Warp View");
      await expect.poll(textOfPage).toContain("depends on data");
      await page.locator(".codelens-decoration a", { hasText: "Run on CPU" }).click();
      // The first run on the CPU compiles the emulator.
      await expect.poll(textOfPage, { timeout: 300_000 }).toMatch(/Measured on the CPU[^]*On average 32 transactions/);
      await hint.waitFor();
      await page.locator(".codelens-decoration a", { hasText: "on the CPU: 1 launch, 32 threads" }).waitFor();

      await goToText(GATHER, "8 * ‸i");
      await page.keyboard.insertText("0 * ");
      await expect.poll(textOfPage).toMatch(/^in\[map\[i\]\][^]*Prediction[^]*depends on data/);
      await hint.waitFor({ state: "hidden" });
      await runCommand(page, "File: Revert File");
    });

    it("charts a header's template as another file launches it, or says why not", async ({ skip }) => {
      skip(!hasNvcc, "no nvcc on PATH");
      const header = `template <int N> __global__ void used(int* x) { __shared__ int s[N]; s[x[0]] = 1; x[1] = s[x[2]]; }
template <int N> __global__ void idle(int* x) { x[0] = N; }
`;
      session.sandbox.write("generic/main.cu", '#include "k.cuh"\nint main() { used<512><<<1, 64>>>(0); }\n');
      await show("generic/k.cuh", header);
      await session.page.locator(".codelens-decoration a", { hasText: "2 KiB shared" }).click();
      await expect.poll(textOfPage).toMatch(/^Occupancy of used[^]*2 KiB[^]*Block size 64\./);
      await goToText(header, "void ‸idle");
      await expect.poll(textOfPage).toContain("'idle' is a template, and has code only where it is instantiated");
    });
  });
}
