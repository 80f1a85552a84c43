// Arithmetic, bit and control intrinsics.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { deviceFunction, sharedFunction } from "./entry";

export function intrinsicEntries(): ReferenceEntry[] {
  return [
    deviceFunction(
      "T __ldg(const T* ptr)",
      l10n.t("Loads from global memory through the read-only cache."),
      l10n.t(
        "The data must not change while the kernel runs. `const` with `__restrict__` usually has the same effect.",
      ),
    ),
    deviceFunction(
      "int __popc(unsigned x)",
      l10n.t("Counts the bits that are set."),
      l10n.t("It sees only 32 bits. For 64, use `__popcll`."),
    ),
    deviceFunction(
      "int __ffs(int x)",
      l10n.t("Returns the position of the lowest bit that is set."),
      l10n.t("Positions start at 1, and 0 means none: subtract 1 for a lane index."),
    ),
    deviceFunction(
      "int __clz(int x)",
      l10n.t("Counts the zero bits above the highest bit that is set."),
      l10n.t("It gives 32 for 0, so `31 - __clz(x)` is then -1."),
    ),
    deviceFunction(
      "unsigned __brev(unsigned x)",
      l10n.t("Reverses the order of all 32 bits."),
      l10n.t("To reverse only the low `k` bits, shift the result right by `32 - k`."),
    ),
    deviceFunction(
      "unsigned __byte_perm(unsigned x, unsigned y, unsigned s)",
      l10n.t("Builds a word from any four of the eight bytes of `x` and `y`."),
      l10n.t("Each selector in `s` takes four bits, not eight: `0x3210` gives `x` unchanged."),
    ),
    deviceFunction(
      "int __mul24(int x, int y)",
      l10n.t("Multiplies the low 24 bits of two integers."),
      l10n.t("It was a gain only on the first CUDA GPUs. Plain `*` is now at least as fast."),
    ),
    deviceFunction(
      "unsigned __umulhi(unsigned x, unsigned y)",
      l10n.t("Returns the high 32 bits of the 64-bit product."),
      l10n.t("For signed values use `__mulhi`; the high halves differ."),
    ),
    deviceFunction(
      "int __dp4a(int srcA, int srcB, int c)",
      l10n.t("Adds to `c` the dot product of two vectors of four bytes."),
      l10n.t("Needs sm_61 or newer. The arguments' type decides whether the bytes are signed."),
    ),

    deviceFunction(
      "float __expf(float x)",
      l10n.t("A fast, approximate e to the power `x`."),
      l10n.t("The error grows with the size of `x`. `--use_fast_math` turns every `expf` into this."),
    ),
    deviceFunction(
      "float __logf(float x)",
      l10n.t("A fast, approximate natural logarithm."),
      l10n.t("Near 1 its relative error is large. Use `log1pf` there."),
    ),
    deviceFunction(
      "float __powf(float x, float y)",
      l10n.t("A fast, approximate `x` to the power `y`."),
      l10n.t("It gives NaN for a negative `x`, even when `y` is 2. Square with `x * x`."),
    ),
    deviceFunction(
      "float __sinf(float x)",
      l10n.t("A fast, approximate sine."),
      l10n.t("It is accurate only from -π to π, and gets worse further out."),
    ),
    deviceFunction(
      "float __cosf(float x)",
      l10n.t("A fast, approximate cosine."),
      l10n.t("It is accurate only from -π to π, and gets worse further out."),
    ),
    deviceFunction(
      "void __sincosf(float x, float* sptr, float* cptr)",
      l10n.t("A fast, approximate sine and cosine together."),
      l10n.t("It is accurate only from -π to π, and gets worse further out."),
    ),
    deviceFunction(
      "float __fdividef(float x, float y)",
      l10n.t("A fast, approximate division."),
      l10n.t("It gives 0 when the size of `y` is between 2^126 and 2^128."),
    ),
    deviceFunction(
      "float __saturatef(float x)",
      l10n.t("Clamps a value to the range from 0 to 1."),
      l10n.t("It turns NaN into 0, which can hide an earlier error."),
    ),
    deviceFunction(
      "float __fmaf_rn(float x, float y, float z)",
      l10n.t("Computes `x * y + z` with a single rounding."),
      l10n.t(
        "nvcc fuses `x * y + z` by itself, which is one reason why results differ from the CPU's in the last bits.",
      ),
    ),
    deviceFunction(
      "float __fmul_rn(float x, float y)",
      l10n.t("Multiplies, and is never fused with an addition."),
      l10n.t("It is for reproducible rounding, and is no faster than `*`."),
    ),
    deviceFunction(
      "float __fadd_rn(float x, float y)",
      l10n.t("Adds, and is never fused with a multiplication."),
      l10n.t("It is for reproducible rounding, and is no faster than `+`."),
    ),
    sharedFunction(
      "float rsqrtf(float x)",
      l10n.t("Computes 1 over the square root, faster than dividing."),
      l10n.t("It gives infinity for 0, so normalising a zero vector yields NaN."),
    ),
    deviceFunction(
      "int __float_as_int(float x)",
      l10n.t("Reads a float's bits as an integer."),
      l10n.t("It does not convert: 1.0f gives 0x3f800000. To round, use `__float2int_rn`."),
    ),
    deviceFunction(
      "float __int_as_float(int x)",
      l10n.t("Reads an integer's bits as a float."),
      l10n.t("It does not convert: 1 gives a tiny number, not 1.0f."),
    ),
    deviceFunction(
      "int __float2int_rn(float x)",
      l10n.t("Rounds a float to the nearest integer."),
      l10n.t("Halves go to the even neighbour: 2.5f gives 2, where `roundf` gives 3."),
    ),
    sharedFunction(
      "__half __float2half(float a)",
      l10n.t("Rounds a float to half precision. Needs `cuda_fp16.h`."),
      l10n.t("The greatest half is 65504, and only about three digits are kept."),
    ),
    sharedFunction(
      "float __half2float(__half a)",
      l10n.t("Widens a half to a float, exactly. Needs `cuda_fp16.h`."),
      l10n.t("Widen before summing: in half precision, 2048 + 1 is 2048."),
    ),
    sharedFunction(
      "float4 make_float4(float x, float y, float z, float w)",
      l10n.t("Builds a `float4`."),
      l10n.t("Vector types have no arithmetic operators of their own; work on each field."),
    ),

    deviceFunction(
      "long long clock64()",
      l10n.t("Reads this multiprocessor's cycle counter."),
      l10n.t("The difference includes time spent on other warps, and counters of different SMs cannot be compared."),
    ),
    deviceFunction(
      "void __nanosleep(unsigned ns)",
      l10n.t("Suspends the thread for about `ns` nanoseconds, up to a millisecond."),
      l10n.t("The real time may be anything from 0 to twice that. Needs sm_70 or newer."),
    ),
    deviceFunction(
      "void __trap()",
      l10n.t("Aborts the kernel with an error."),
      l10n.t("Every later CUDA call of the process fails too."),
    ),
  ];
}
