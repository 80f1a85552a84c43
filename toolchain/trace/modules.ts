// Whose code a shared library is, by its path.

type Frames = readonly { readonly module: string }[];

const NVIDIA_LIBRARY =
  /[\\/](lib)?(cublas|cudnn|cufft|curand|cusolver|cusparse|cutensor|nccl|npp|nvjpeg|nvshmem)[^\\/]*\.(so|dll)[.\d]*$/i;
const SYSTEM_LIBRARY =
  /\/(libcuda|libcudart(-\w+)?|libcupti(-\w+)?|libc|libpthread|libstdc\+\+|libgomp|libwarpwise-tracer)\.so[.\d]*$|\\(nvcuda|cudart|cupti|warpwise-tracer)[^\\]*\.dll$/i;
/** A Python package, or PyTorch wherever it lies: conda keeps it outside, and C++ programs link it too. */
const FRAMEWORK = /[\\/](site|dist)-packages[\\/]|[\\/](lib)?(c10|torch)(_cuda|_cpu|_python)?\.(so|dll)$|\/\.triton\//;

/** Such a library makes calls that fail by design, and keeps memory that the user cannot free. */
export function isInsideLibrary(frames: Frames): boolean {
  return frames.some(({ module }) => NVIDIA_LIBRARY.test(module));
}

/** By the code that called CUDA. The user's extension is called by PyTorch, and may call it in turn. */
export function isMadeByFramework(frames: Frames): boolean {
  return FRAMEWORK.test(frames.find(({ module }) => !SYSTEM_LIBRARY.test(module))?.module ?? "");
}

/** Its debug information, if it has any, names files that the user does not have. */
export function isForeign(module: string): boolean {
  return [SYSTEM_LIBRARY, NVIDIA_LIBRARY, FRAMEWORK, /\/(lib)?python[\d.]*(\.so[.\d]*)?$|\/lib-dynload\//].some(
    (kind) => kind.test(module),
  );
}
