// The macros that nvcc and the system's compiler define before they read a file.
export const PLATFORMS = ["linux", "windows"] as const;
export type Platform = (typeof PLATFORMS)[number];

/** CUDA runs on no other system, so code that is written on a Mac is meant for Linux. */
export const HOST_PLATFORM: Platform = process.platform === "win32" ? "windows" : "linux";

/** nvcc reads each file twice, and defines `__CUDA_ARCH__` only for the device. */
export type Side = "host" | "device";
export const ARCHITECTURE_MACRO = "__CUDA_ARCH__";

export interface Target {
  readonly platform?: Platform;
  /** One of `__CUDA_ARCH__` holds for the device alone. */
  readonly defines: Readonly<Record<string, string>>;
}

const DEFAULT_ARCHITECTURE = "900";

const flags = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(" ").map((name) => [name, "1"]));

/** CUDA 13.0, compiling C++17. */
const OF_NVCC: Readonly<Record<string, string>> = {
  ...flags("__CUDACC__ __NVCC__ __NVCC_DIAG_PRAGMA_SUPPORT__ __STDC_HOSTED__"),
  __CUDACC_VER_MAJOR__: "13",
  __CUDACC_VER_MINOR__: "0",
  __CUDACC_VER_BUILD__: "88",
  __CUDA_API_VER_MAJOR__: "13",
  __CUDA_API_VER_MINOR__: "0",
  CUDART_VERSION: "13000",
  CUDA_VERSION: "13000",
  __cplusplus: "201703L",
  __cpp_constexpr: "201603L",
  __cpp_exceptions: "199711L",
  __cpp_if_constexpr: "201606L",
  __cpp_lambdas: "200907L",
  // nvcc includes <stdlib.h> in every file. Each stands for itself, since the analysis knows it by name.
  EXIT_SUCCESS: "EXIT_SUCCESS",
  EXIT_FAILURE: "EXIT_FAILURE",
  // The expander supplies the values of these two.
  __LINE__: "",
  __FILE__: "",
  "_Pragma(text)": "",
  "__pragma(...)": "",
};

/** GCC 12 and Visual Studio 2022, on x86-64. */
const OF_PLATFORM: Readonly<Record<Platform, Readonly<Record<string, string>>>> = {
  linux: {
    ...flags("__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__ _GNU_SOURCE __STDC__ __EXCEPTIONS"),
    ...flags("__x86_64__ __x86_64 __amd64__ __amd64 __LP64__ _LP64"),
    __GNUC__: "12",
    __GLIBC__: "2",
    __GLIBC_MINOR__: "36",
    __GNUG__: "12",
    __GNUC_MINOR__: "2",
    __GNUC_PATCHLEVEL__: "0",
    __CHAR_BIT__: "8",
    __SIZEOF_INT__: "4",
    __SIZEOF_LONG__: "8",
    __SIZEOF_LONG_LONG__: "8",
    __SIZEOF_POINTER__: "8",
    __SIZEOF_SIZE_T__: "8",
    __SIZEOF_INT128__: "16",
    __ORDER_LITTLE_ENDIAN__: "1234",
    __ORDER_BIG_ENDIAN__: "4321",
    __BYTE_ORDER__: "1234",
  },
  windows: {
    ...flags("_WIN32 _WIN64 _MSC_EXTENSIONS _CPPUNWIND _MT"),
    _MSC_VER: "1940",
    _MSC_FULL_VER: "194033811",
    _MSVC_LANG: "201703L",
    _M_X64: "100",
    _M_AMD64: "100",
    // These come from <climits>, which is not read.
    LONG_MAX: "2147483647L",
    LONG_MIN: "(-2147483647L - 1)",
    ULONG_MAX: "0xffffffffUL",
  },
};

/** With the user's own, which win. */
export function givenDefines({ platform, defines }: Target, side: Side): Record<string, string> {
  const number = defines[ARCHITECTURE_MACRO] ?? DEFAULT_ARCHITECTURE;
  const given: Record<string, string> = {
    ...OF_NVCC,
    ...OF_PLATFORM[platform ?? HOST_PLATFORM],
    __CUDA_ARCH_LIST__: number,
    ...defines,
    [ARCHITECTURE_MACRO]: number,
  };
  if (side === "host") delete given.__CUDA_ARCH__;
  return given;
}
