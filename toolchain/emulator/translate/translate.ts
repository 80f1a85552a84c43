export interface TranslateOptions {
  /** The source defines `extern "C" const warpwise::Module* SYMBOL()`, exported, and nothing else that links. */
  symbol: string;
  /** Whether a file that the PTX names is the toolkit's or the system's. Findings are shown outside such files. */
  isLibrary: (file: string) => boolean;
  /** The symbols of the kernels to give code; by default all. The others are still described. */
  kernels?: readonly string[];
}

export interface Translation {
  /** C++17 that includes only headers of `device/`, and needs only the C maths library. */
  source: string;
  kernels: string[];
}

/** The files of `device/` that are compiled into the runtime, at `-O2`, with threads and exceptions. */
export const DEVICE_RUNTIME_SOURCES = ["device.cpp"];

/** For a translation, beside the include path. Contraction is off, as the translator fuses where ptxas does. */
export const TRANSLATION_FLAGS = {
  gnu: ["-std=c++17", "-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-w"],
  msvc: ["/std:c++17", "/O1", "/fp:precise", "/EHs", "/bigobj", "/w"],
};

/** Translates one module: one PTX text, or several that are linked as relocatable device code. */
export function translate(ptx: readonly string[], options: TranslateOptions): Translation {
  throw new Error(`Cannot translate ${ptx.length} texts to ${options.symbol} yet.`);
}
