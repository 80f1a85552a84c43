import { describe, expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { hoverAt } from "../../server/src/features/hover";
import { read } from "./document";

const analyser = createAnalyser();
const I = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
const XY = "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";
const STRIDE = "for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += gridDim.x * blockDim.x)";

/** `k(v, n)` with this body, under launches written as `grid, block>>>(v, n`. */
function analysed(body: string, launches: string[], before = "") {
  const calls = launches.map((each) => `k<<<${each});`).join("\n");
  const { unit, offset } = read(
    `${before}\n__global__ void k(float* v, int n) { ${body} }\nint main() { float* v; cudaMalloc(&v, 1 << 26); ${calls} }`,
  );
  return { unit, offset, summary: analyser.analyse(unit) };
}

function rangeOf(...given: Parameters<typeof analysed>) {
  const { summary, offset } = analysed(...given);
  const range = summary.rangeAt(offset);
  return range && [range.min, range.max];
}

describe("a variable's range is that of the place", () => {
  it.each([
    [`${STRIDE} v[‸j] += 1;`, "32, 256>>>(v, 1 << 20", [0, 1048575]],
    [`${STRIDE.replace("j =", "‸j =")} v[j] += 1;`, "32, 256>>>(v, 1 << 20", [0, 1048575]],
    [`${STRIDE} v[‸j] += 1;`, "1000, 256>>>(v, 1000003", [0, 1000002]],
    [`${STRIDE.replace("j <", "‸j <")} v[j] += 1;`, "32, 256>>>(v, 1 << 20", [0, 1056767]],
    [`${STRIDE.replace("j +=", "‸j +=")} v[j] += 1;`, "32, 256>>>(v, 1 << 20", [8192, 1056767]],
    [`${I} if (i < n) v[‸i] = 0;`, "4, 256>>>(v, 1000", [0, 999]],
    [`${I} if (‸i < n) v[i] = 0;`, "4, 256>>>(v, 1000", [0, 1023]],
    [`${I} if (i >= n) return; v[‸i] = 0;`, "5000, 256>>>(v, 300001", [0, 300000]],
    [`${I} if (i < n) v[i] = 0; else v[‸i] = 1;`, "5000, 256>>>(v, 300001", [300001, 1279999]],
    [`${I} if (i > 70000 && i < 70100) v[‸i] = 0;`, "5000, 256>>>(v, 0", [70001, 70099]],
    [`${I} if (4 * i + 3 < n) v[‸i] = 0;`, "5000, 256>>>(v, 1000000", [0, 249999]],
    [
      `${XY} if (x < n && y < 700) { int at = y * n + x; v[‸at] = 0; }`,
      "dim3(100, 100), dim3(16, 16)>>>(v, 900",
      [0, 629999],
    ],
    [`${I} i = 2 * i; v[‸i] = 0;`, "4, 256>>>(v, 0", [0, 2046]],
    [`${I} ‸i = 2 * i; v[i] = 0;`, "4, 256>>>(v, 0", [0, 2046]],
    [`int i = 7; { int i = threadIdx.x; v[i] = 0; } v[‸i] = 0;`, "1, 32>>>(v, 0", [7, 7]],
    [`${I} if (i < ‸n) v[i] = 0;`, "4, 256>>>(v, 1000", [1000, 1000]],
  ])("in %s under <<<%s)", (body, launch, expected) => expect(rangeOf(body, [launch])).toEqual(expected));

  it("in a helper, and in a macro's argument", () => {
    const helper = "__device__ void put(float* v, int at) { v[‸at] = 0; }";
    expect(rangeOf(`${I} if (i < n) put(v, i + 1);`, ["4, 256>>>(v, 1000"], helper)).toEqual([1, 1000]);
    expect(rangeOf(`${I} if (i < n) SET(‸i);`, ["4, 256>>>(v, 1000"], "#define SET(a) v[a] = v[a] + 1")).toEqual([
      0, 999,
    ]);
  });

  it.each([
    `${I} int j = v[i]; v[‸j] = 0;`,
    `${I} float f = i; v[i] = ‸f;`,
    `${I} if (n < 0) v[‸i] = 0;`,
    `‸v[0] = 0;`,
  ])("and there is none in %s", (body) => expect(rangeOf(body, ["4, 256>>>(v, 1000"])).toBeUndefined());
});

it("a range spans every launch, and names a few", () => {
  const body = `${I} if (i < n) v[‸i] = 0;`;
  const two = analysed(body, ["1, 64>>>(v, 64", "100, 512>>>(v, 51200"]);
  expect(hoverAt(two, two.offset, { indexRange: true })?.markdown).toMatch(
    /^Predicted range of 'i' here: 0 to 51199\.\n\nOver 2 different launches\.\n\n(- 0 to (63 for 1 block × 64|51199 for 100 blocks × 512) = \d+ threads\n){2}\nFrom a sample of the blocks\.$/,
  );
  const sweep = Array.from({ length: 20 }, (_, at) => `${at + 1}, 32>>>(v, ${at === 11 ? 5 : 32 * at + 1}`);
  expect(rangeOf(body, sweep)).toEqual([0, 608]);
});

describe("data past the end of a grid", () => {
  function remainderOf(body: string, launch: string) {
    const { unit, summary } = analysed(body, [launch]);
    return summary.pictureAt(unit.file.text.indexOf("<<<"))?.remainder;
  }

  it.each([
    [`${STRIDE} v[j] += 1;`, "looped"],
    [`${I} int step = blockDim.x * gridDim.x; while (i < n) { v[i] = 0; i += step; }`, "looped"],
    [
      "for (int base = blockIdx.x * blockDim.x; base < n; base += gridDim.x * blockDim.x) { int i = base + threadIdx.x; if (i < n) v[i] = 0; }",
      "looped",
    ],
    [`${I} for (; i < n; i += 2 * gridDim.x * blockDim.x) v[i] = 0;`, "unknown"],
    [`${I} if (i < n) v[i] = 0;`, "missed"],
  ])("in %s is %s", (body, expected) =>
    expect(remainderOf(body, "32, 256>>>(v, 1 << 20")).toEqual([expected, null, null]),
  );

  it("is judged along each axis", () => {
    const body = `${XY} if (y < n) for (; x < n; x += gridDim.x * blockDim.x) v[y * n + x] = 0;`;
    expect(remainderOf(body, "dim3(2, 2), dim3(16, 16)>>>(v, 100")).toEqual(["looped", "missed", null]);
  });
});
