import { expect, it } from "vitest";
import { signatureHelpAt } from "../../server/src/features/signature-help";
import { read } from "./document";

function activeParameter(statement: string, options = {}) {
  const { unit, offset } = read(`__global__ void add(const float* x, int n) {}\nint main() {\n  ${statement}\n}`);
  const help = signatureHelpAt(unit, offset, options);
  const signature = help?.signatures[help.activeSignature];
  const parameter = signature?.parameters[help!.activeParameter];
  return parameter && signature.label.slice(parameter.start, parameter.end);
}

it.each([
  ["cudaMemcpy(‸", "void* dst"],
  ["CHECK(cudaMemcpy(a, f(b, c), ‸));", "size_t count"],
  ["cudaMemcpy(a, b, n * sizeof(‸", "size_t count"],
  ["cudaMemcpy(a, pick<int, 4>(b)‸", "const void* src"],
  ["cudaMemcpy(a, i < n ? b : c, m > 0 ? 1 : ‸", "size_t count"],
  ['cudaMemcpy(a, "x,y" /* , */ ‸, 4);', "const void* src"],
  ["add<<<‸", "dim3 grid"],
  ["add<<<dim3(1, 2), ‸>>>(x, n);", "dim3 block"],
  ["add<<<n >> 8, dim3(16, ‸", "dim3 block"],
  ["add<float> << <1, 2, ‸ >> >(x, n);", "size_t sharedBytes = 0"],
  ["add<<<1, 2>>>(‸", "const float* x"],
  ["add<<<1, 2>>>(x, ‸);", "int n"],
])("%s", (statement, expected) => expect(activeParameter(statement)).toBe(expected));

it.each([
  "cudaFree(p)‸;",
  "cudaFree(p; ‸",
  "add<<<1, 2>>>‸(x, n);",
  "pool.cudaFree(‸",
  "mine::cudaFree(‸",
  "// cudaFree(‸",
])("keeps quiet at %s", (statement) => expect(activeParameter(statement)).toBeUndefined());

it("helps only inside <<< >>> beside other C++ tools", () => {
  expect(activeParameter("cudaFree(‸", { besideCppTools: true })).toBeUndefined();
  expect(activeParameter("add<<<1, ‸", { besideCppTools: true })).toBe("dim3 block");
});
