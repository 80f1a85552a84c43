// How threads work together: barriers, fences, warp functions and atomics.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { deviceFunction } from "./entry";

export function cooperationEntries(): ReferenceEntry[] {
  return [
    deviceFunction(
      "void __syncthreads()",
      l10n.t("Waits for every thread of the block, and makes their earlier writes visible to each other."),
      l10n.t("All threads of the block must reach the same call. It does not order different blocks."),
    ),
    deviceFunction(
      "int __syncthreads_count(int predicate)",
      l10n.t("A block barrier that also returns how many threads passed a non-zero value."),
      l10n.t("Every thread of the block must reach it, so never put it after `&&` or `||`."),
    ),
    deviceFunction(
      "int __syncthreads_and(int predicate)",
      l10n.t("A block barrier that returns non-zero if every thread passed a non-zero value."),
      l10n.t("Threads with no work must call it too, and should pass 1."),
    ),
    deviceFunction(
      "int __syncthreads_or(int predicate)",
      l10n.t("A block barrier that returns non-zero if any thread passed a non-zero value."),
      l10n.t("Threads with no work must call it too, and should pass 0."),
    ),
    deviceFunction(
      "void __syncwarp(unsigned mask = 0xffffffff)",
      l10n.t("Waits for the lanes in `mask`, and orders their memory accesses."),
      l10n.t(
        "Since Volta, lanes do not run in lockstep: `volatile` is no substitute. It does nothing for other warps.",
      ),
    ),
    deviceFunction(
      "void __threadfence()",
      l10n.t("Makes the whole GPU see this thread's earlier writes before its later ones."),
      l10n.t("It is no barrier: no thread waits for another."),
    ),
    deviceFunction(
      "void __threadfence_block()",
      l10n.t("Makes the block see this thread's earlier writes before its later ones."),
      l10n.t("It is no barrier: no thread waits for another."),
    ),
    deviceFunction(
      "void __threadfence_system()",
      l10n.t("Makes the host and all GPUs see this thread's earlier writes before its later ones."),
      l10n.t("It is the slowest fence, needed only when the host or another GPU reads while the kernel runs."),
    ),

    deviceFunction(
      "T __shfl_sync(unsigned mask, T var, int srcLane, int width = warpSize)",
      l10n.t("Returns `var` as lane `srcLane` holds it."),
      l10n.t("Every lane in `mask` must make the call. A value from a lane that does not is undefined."),
    ),
    deviceFunction(
      "T __shfl_up_sync(unsigned mask, T var, unsigned delta, int width = warpSize)",
      l10n.t("Returns `var` from the lane `delta` places lower, as in a prefix sum."),
      l10n.t("The lowest `delta` lanes get their own value back, not 0, so guard the addition."),
    ),
    deviceFunction(
      "T __shfl_down_sync(unsigned mask, T var, unsigned delta, int width = warpSize)",
      l10n.t("Returns `var` from the lane `delta` places higher, as in a reduction."),
      l10n.t("Only lane 0 ends with the total. Lanes with no data must still take part, with a neutral value."),
    ),
    deviceFunction(
      "T __shfl_xor_sync(unsigned mask, T var, int laneMask, int width = warpSize)",
      l10n.t(
        "Returns `var` from the lane whose index is this one's XOR `laneMask`. A reduction with it leaves the total in every lane.",
      ),
      l10n.t("`mask` says who takes part; `laneMask` chooses the partner. `width` must be a power of two."),
    ),
    deviceFunction(
      "unsigned __ballot_sync(unsigned mask, int predicate)",
      l10n.t("Returns one bit for each lane in `mask`, set where its value is non-zero."),
      l10n.t("Call it before the branch that it describes, while all the lanes are still there."),
    ),
    deviceFunction(
      "int __all_sync(unsigned mask, int predicate)",
      l10n.t("Returns non-zero if every lane in `mask` passed a non-zero value."),
      l10n.t("It covers one warp only. For the block, use `__syncthreads_and`."),
    ),
    deviceFunction(
      "int __any_sync(unsigned mask, int predicate)",
      l10n.t("Returns non-zero if any lane in `mask` passed a non-zero value."),
      l10n.t("It covers one warp only. For the block, use `__syncthreads_or`."),
    ),
    deviceFunction(
      "unsigned __activemask()",
      l10n.t("Returns the lanes that happen to be running together at this moment."),
      l10n.t("That may be fewer than took the branch. Get a shuffle's mask from `__ballot_sync` instead."),
    ),
    deviceFunction(
      "unsigned __match_any_sync(unsigned mask, T value)",
      l10n.t("Returns the lanes in `mask` that hold the same value as this one."),
      l10n.t("Needs sm_70 or newer. Floats are compared by their bits, so 0.0 and -0.0 differ."),
    ),
    deviceFunction(
      "unsigned __match_all_sync(unsigned mask, T value, int* pred)",
      l10n.t("Returns `mask` if all its lanes hold the same value, and 0 otherwise."),
      l10n.t("Needs sm_70 or newer. Floats are compared by their bits, so 0.0 and -0.0 differ."),
    ),
    deviceFunction(
      "T __reduce_add_sync(unsigned mask, T value)",
      l10n.t("Returns the sum over the lanes in `mask`, in one instruction."),
      l10n.t("Needs sm_80 or newer, and takes only `int` or `unsigned`."),
    ),
    deviceFunction(
      "T __reduce_min_sync(unsigned mask, T value)",
      l10n.t("Returns the least value over the lanes in `mask`."),
      l10n.t("Needs sm_80 or newer, and takes only `int` or `unsigned`."),
    ),
    deviceFunction(
      "T __reduce_max_sync(unsigned mask, T value)",
      l10n.t("Returns the greatest value over the lanes in `mask`."),
      l10n.t("Needs sm_80 or newer, and takes only `int` or `unsigned`."),
    ),

    deviceFunction(
      "T atomicAdd(T* address, T val)",
      l10n.t("Adds to a value in one indivisible step, and returns the old value."),
      l10n.t(
        "Threads that meet on one address take turns, so sum within the block first. Float sums vary from run to run.",
      ),
    ),
    deviceFunction(
      "T atomicSub(T* address, T val)",
      l10n.t("Subtracts from a value in one indivisible step, and returns the old value."),
      l10n.t("It takes only `int` or `unsigned`. For a float, add the negative."),
    ),
    deviceFunction(
      "T atomicExch(T* address, T val)",
      l10n.t("Stores a value in one indivisible step, and returns the old value."),
      l10n.t("It orders no other access: call `__threadfence` before releasing a lock with it."),
    ),
    deviceFunction(
      "T atomicMin(T* address, T val)",
      l10n.t("Keeps the lesser of two values in one indivisible step, and returns the old value."),
      l10n.t("There is no version for floats. Start from the type's greatest value, not from 0."),
    ),
    deviceFunction(
      "T atomicMax(T* address, T val)",
      l10n.t("Keeps the greater of two values in one indivisible step, and returns the old value."),
      l10n.t("There is no version for floats, and comparing their bits as integers is wrong for negative ones."),
    ),
    deviceFunction(
      "unsigned atomicInc(unsigned* address, unsigned val)",
      l10n.t("Adds 1, wrapping to 0 after `val`, and returns the old value."),
      l10n.t("`val` is the limit, not the step: `atomicInc(p, 1)` only flips between 0 and 1. Count with `atomicAdd`."),
    ),
    deviceFunction(
      "unsigned atomicDec(unsigned* address, unsigned val)",
      l10n.t("Subtracts 1, wrapping from 0 to `val`, and returns the old value."),
      l10n.t("`val` is the limit, not the step. A value above it is reset to `val`."),
    ),
    deviceFunction(
      "T atomicCAS(T* address, T compare, T val)",
      l10n.t("Stores `val` if the value equals `compare`, in one indivisible step, and returns the old value."),
      l10n.t(
        "It worked only if the result equals `compare`. In a retry loop compare bits, since a NaN never equals itself.",
      ),
    ),
    deviceFunction(
      "T atomicAnd(T* address, T val)",
      l10n.t("Clears bits in one indivisible step, and returns the old value."),
      l10n.t("To clear a bit, pass its complement: `~(1u << bit)`."),
    ),
    deviceFunction(
      "T atomicOr(T* address, T val)",
      l10n.t("Sets bits in one indivisible step, and returns the old value."),
      l10n.t("It takes only integers of 32 or 64 bits, not `bool` or `char`."),
    ),
    deviceFunction(
      "T atomicXor(T* address, T val)",
      l10n.t("Flips bits in one indivisible step, and returns the old value."),
      l10n.t("It takes only integers of 32 or 64 bits, not `bool` or `char`."),
    ),
    deviceFunction(
      "T atomicAdd_block(T* address, T val)",
      l10n.t("Like `atomicAdd`, but indivisible only among the threads of one block."),
      l10n.t("If another block touches the address, that is a race. Needs sm_60 or newer."),
    ),
    deviceFunction(
      "T atomicAdd_system(T* address, T val)",
      l10n.t("Like `atomicAdd`, but indivisible for the host and other GPUs too."),
      l10n.t("Whether that holds depends on the kind of memory and on the system. Needs sm_60 or newer."),
    ),
  ];
}
