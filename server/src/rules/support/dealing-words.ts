// What is said of an index that deals the work out wrongly.
import * as l10n from "@vscode/l10n";
import type { DroppedTile, LostSum, Misdealt, RepeatedSum, WrongRows, WrongStride } from "../../analysis/device/faults";
import { AXIS_NAMES } from "../../analysis/values/basis";
import { premisesOf } from "../severity";
import type { Description, Found } from "./rule";
import { callRemark, launchRemark, touchText, withAssumptions } from "./wording";

function slipText({ fault: { slip, axis, step }, trial }: Found<Misdealt>): string {
  const name = AXIS_NAMES[axis];
  switch (slip) {
    case "no-block":
      return l10n.t("The index leaves out blockIdx.{0}, so the blocks along {0} all do the same items.", name);
    case "grid-for-block":
      return l10n.t("gridDim.{0}, the number of blocks, stands where blockDim.{0} was meant.", name);
    case "no-width":
      return l10n.t("blockIdx.{0} is not multiplied by blockDim.{0}.", name);
    case "other-width":
      return l10n.t(
        "Along {0}, each block starts {1} items after the one before, but has {2} threads.",
        name,
        step,
        trial.run.shape.block[axis],
      );
  }
}

export function describeMisdealt(witness: Found<Misdealt>): Description {
  const { fault, trial } = witness;
  const { site, missed, items, axis, basis } = fault;
  const message = l10n.t(
    "The grid has a thread for each of {0} items, but none comes to {1}[{2}]. {3} Use blockIdx.{4} * blockDim.{4} + threadIdx.{4}.",
    items,
    site.array,
    missed,
    slipText(witness),
    AXIS_NAMES[axis],
  );
  return {
    at: site.span,
    assumes: [fault.isPacked ? "whole-buffer" : "intent", ...premisesOf(basis)],
    message: withAssumptions(message, basis, trial),
    related: [launchRemark(trial), callRemark(site)],
  };
}

export function describeRows({ fault, trial }: Found<WrongRows>): Description {
  const { touch, rows, columns, pitch, names, isSizeSeen, basis } = fault;
  const facts = [touch.array, rows, columns, names.pitch, names.columns];
  const message =
    columns === pitch + 1
      ? l10n.t(
          "The rows of {0} are {1} apart, but a loop goes through {1} + 1 elements of each, so the last row ends past {0}. Stop the loop with <, or make the rows longer.",
          touch.array,
          names.pitch,
        )
      : pitch > columns
        ? l10n.t(
            "{5}, but {0} is used as {1} rows of {2} elements. Its rows are taken to be {3} apart, where {4} was likely meant.",
            ...facts,
            touchText(touch, trial),
          )
        : l10n.t(
            "{0} is used as {1} rows of {2} elements, but no thread comes past {0}[{5}]. Its rows are taken to be {3} apart, where {4} was likely meant.",
            ...facts,
            touch.index,
          );
  return {
    at: touch.span,
    subject: touch.array,
    assumes: [isSizeSeen ? "intent" : "unseen-size", ...premisesOf(basis)],
    message: withAssumptions(message, basis, trial),
    related: [launchRemark(trial), callRemark(touch)],
  };
}

export function describeStride({ fault: { site, step, basis }, trial }: Found<WrongStride>): Description {
  const { grid, block } = trial.run.shape;
  const message =
    step === grid[0] * block[0]
      ? l10n.t(
          "The loop steps over the whole grid, but every block starts it at the same items, so none comes to those from {0} to {1}. Start at blockIdx.x * blockDim.x + threadIdx.x.",
          block[0],
          step - 1,
        )
      : l10n.t(
          "The loop steps by {0}, but the grid has {1} threads, so several threads take the same element of {2}. Step by blockDim.x * gridDim.x.",
          step,
          grid[0] * block[0],
          site.array,
        );
  return {
    at: site.span,
    assumes: ["intent", ...premisesOf(basis)],
    message: withAssumptions(message, basis, trial),
    related: [launchRemark(trial), callRemark(site)],
  };
}

export function describeLostSum({ fault: { site, count }, trial }: Found<LostSum>): Description {
  return {
    at: site.span,
    assumes: ["intent"],
    message:
      count === 2
        ? l10n.t(
            "{0}[1] is never read again, so half of the values are missing from the result. Let the loop run one round more.",
            site.array,
          )
        : l10n.t(
            "Of these {0} partial results, {1}[{2}] is never read again, so it is missing from the total. Use a block whose size is a power of two.",
            count,
            site.array,
            count - 1,
          ),
    related: [launchRemark(trial), callRemark(site)],
  };
}

export function describeDroppedTile({
  fault: { span, name, length, tile, basis },
  trial,
}: Found<DroppedTile>): Description {
  const message = l10n.t(
    "{0} / {1} rounds down to {2} tiles, so the last {3} of {4} are never processed. Round the number of tiles up, and load 0 past the end.",
    name,
    tile,
    Math.floor(length / tile),
    length % tile,
    length,
  );
  return {
    at: span,
    assumes: ["intent", ...premisesOf(basis)],
    message: withAssumptions(message, basis, trial),
    related: [launchRemark(trial)],
  };
}

export function describeRepeatedSum({ fault: { site, total }, trial }: Found<RepeatedSum>): Description {
  return {
    at: site.span,
    assumes: ["intent"],
    message: l10n.t(
      "Threads 0 and 1 both add the same element of {0} to {1}, so the block's total counts once for each thread. Add it under if (threadIdx.x == 0).",
      total,
      site.array,
    ),
    related: [launchRemark(trial)],
  };
}
