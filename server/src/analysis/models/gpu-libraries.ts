// NVIDIA's libraries and MPI. Their naming conventions say what a call does with a pointer.
import type { Library, Model } from "./model";
import { callUnseen } from "./unseen";

const PREFIXES = ["cublas", "cufft", "cudnn", "curand", "cusparse", "cusolver", "nccl", "MPI_"];
/** Such a call stores the pointer in one of the library's objects. `cublasSetVector` only copies. */
const STORES = /(Set|Bind|Create)(?!Vector|Matrix|[a-z])|_(set|create)(_|$)/;
/** Only such a call replaces a pointer that it is given by address. */
const GIVES_POINTER = /Get|Create|Alloc/;

function library(prefix: string): Model {
  return {
    names: `${prefix}*`,
    apply(m, call) {
      const { name, span, prototype } = call;
      if (prototype?.body) return undefined;
      const terms = STORES.test(name) ? "keeps" : "uses";
      const result = callUnseen(m, call, { library: prefix, terms, leavesPointers: !GIVES_POINTER.test(name) });
      // The object is taken to be the one that kept them.
      if (name.includes("Destroy")) m.emit({ kind: "end-loans", to: prefix }, span);
      return result;
    },
  };
}

export const gpuLibraries: Library = { functions: PREFIXES.map(library) };
