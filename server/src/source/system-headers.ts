// What an `#if` may ask of headers that every build has, and that are therefore not read.
import type { Platform } from "./platform";

const words = (text: string): string => text.trim().split(/\s+/).join("|");

const OF_C = words(`assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg stddef stdint stdio
  stdlib string time uchar wchar wctype`);
const OF_CPP17 = words(`algorithm any array atomic bitset charconv chrono codecvt complex condition_variable deque
  exception execution filesystem forward_list fstream functional future initializer_list iomanip ios iosfwd iostream
  istream iterator limits list locale map memory memory_resource mutex new numeric optional ostream queue random ratio
  regex scoped_allocator set shared_mutex sstream stack stdexcept streambuf string string_view system_error thread tuple
  type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector`);
const OF_TOOLKIT = words(`cuda cuda_runtime cuda_runtime_api cuda_fp16 cuda_bf16 cuda_fp8 cuda_pipeline cuComplex mma
  cooperative_groups device_launch_parameters math_constants vector_types driver_types cublas_v2 cufft curand
  curand_kernel cusparse`);

const EVERYWHERE = new RegExp(
  `^(?:c(?:${OF_C})|(?:${OF_C}|${OF_TOOLKIT})\\.h|${OF_CPP17}|(?:cuda|cub|thrust|cooperative_groups|nvtx3)/.+)$`,
);
const OF_PLATFORM: Readonly<Record<Platform, RegExp>> = {
  linux: /^(?:unistd|pthread|dlfcn|dirent|fcntl|getopt|sys\/(?:time|types|stat|mman|resource))\.h$/,
  windows: /^(?:[Ww]indows|io|direct|intrin|fcntl|sys\/(?:types|stat))\.h$/,
};

export function isSystemHeader(name: string, platform: Platform): boolean {
  return EVERYWHERE.test(name) || OF_PLATFORM[platform].test(name);
}

/** Each prefix names a signed type of so many bits; with `U` before it, the unsigned one. */
const BITS = {
  INT8: 8,
  INT16: 16,
  INT32: 32,
  INT64: 64,
  INTPTR: 64,
  INTMAX: 64,
  SHRT: 16,
  INT: 32,
  LONG: 64,
  LLONG: 64,
};

/** The values in a condition of the macros of `<climits>` and `<cstdint>`. Windows predefines its narrower `long`. */
export const LIMIT_VALUES: ReadonlyMap<string, bigint> = new Map([
  ...Object.entries(BITS).flatMap(([prefix, bits]): [string, bigint][] => [
    [`${prefix}_MIN`, -(2n ** BigInt(bits - 1))],
    [`${prefix}_MAX`, 2n ** BigInt(bits - 1) - 1n],
    [`U${prefix}_MAX`, 2n ** BigInt(bits) - 1n],
  ]),
  ["CHAR_BIT", 8n],
  ["UCHAR_MAX", 255n],
  ["SIZE_MAX", 2n ** 64n - 1n],
  ["PTRDIFF_MAX", 2n ** 63n - 1n],
]);

/** What `__has_cpp_attribute` answers in C++17. */
export const ATTRIBUTE_VERSIONS: ReadonlyMap<string, string> = new Map([
  ["noreturn", "200809"],
  ["deprecated", "201309"],
  ["fallthrough", "201603"],
  ["maybe_unused", "201603"],
  ["nodiscard", "201603"],
]);
