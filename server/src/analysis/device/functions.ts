// The kinds of CUDA's device functions.
import { remembering } from "../../source/remembering";
import { isCommon } from "../interpreter/common-library";
import { reachOf } from "./waiting";

export const SHIFTING_SHUFFLE = /^__shfl_(up|down)(_sync)?$/;
/** Those that begin with `gpu` are PyTorch's. */
export const ATOMIC = /^(atomic|gpuAtomic)(Add|Sub|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)(_block|_system|NoReturn)?$/;
export const COUNTING = /^atomic(Add|Sub)/;
export const LOCKING = /^(atomicCAS|atomicExch|__threadfence)/;
export const ASYNC_COPY = /^(__pipeline_)?memcpy_async$/;
export const CACHED_LOAD = /^__ld(g|ca|cg|cs|lu|cv)$/;
export const CACHED_STORE = /^__st(wb|cg|cs|wt)$/;
/** Their result depends on their arguments alone. */
const PURE =
  /^(__)?(a?(sin|cos|tan)h?|atan2|(sin|cos)pi|exp(2|10|m1)?|log(10|2|1p|b)?|r?(sqrt|cbrt|hypot)|erfc?(inv)?|[lt]gamma|normcdf|pow|fma|fmod|fdivide|fdim|copysign|ldexp|l?l?rint|nearbyint|saturate|is(nan|inf|finite)|signbit|min|max|abs)f?$|^__(h\w+|[fd](add|sub|mul|div|ma|rcp|r?sqrt)\w*|\w+2\w+|\w+_as_\w+|popc\w*|clz\w*|ffs\w*|brev\w*|byte_perm|dp[24]a|v\w+[24]|u?mul\w*hi|u?sad|funnelshift\w+|(low|high)s?2\w+)$|^h2?(exp|log|sqrt|rsqrt|rcp|sin|cos)|^(make_|cuC)/;
export const isPure: (name: string) => boolean = remembering((name) => PURE.test(name));
/** They may give each thread something else, but wait for no other thread. */
export const INDEPENDENT =
  /^(printf|assert|static_assert|clock(64)?|tex\w+|surf\w+|curand\w*|(__)?sincos\w*|modff?|frexpf?|fill_fragment|memcpy|memset|malloc|free|__cvta\w+|lowest|infinity|epsilon|dot|length|normalize|clamp|lerp|cross)$/;

/** Whether a library function of this name certainly waits for no other thread. */
export function runsAlone(name: string): boolean {
  return (
    [PURE, INDEPENDENT, LOCKING, ATOMIC, CACHED_LOAD, CACHED_STORE].some((known) => known.test(name)) || isCommon(name)
  );
}

/** An atomic whose result rests on what the memory held. */
export function isAccumulating(name: string): boolean {
  return ATOMIC.test(name) && !LOCKING.test(name);
}

/** It changes none of its arguments, and no other memory. */
export function changesNothing(name: string): boolean {
  return (
    isPure(name) || isCommon(name) || /^(f?printf|assert)$/.test(name) || (name.startsWith("__") && !!reachOf(name))
  );
}
