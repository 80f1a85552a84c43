// All that a harness or a tuner asks of one file. Each answer is plain data.
import * as l10n from "@vscode/l10n";
import { writerOf } from "../../analysis/harness/writer";
import { applicationOf } from "./applying";
import { harnessEntries } from "./entries";
import { makePlan, type Flags } from "./plan";
import { knobsOf, variantOf, type Choices, type Read, type Tunable } from "./tuning";
import { HarnessRefusal } from "./types";
import type { Application, HarnessEntry, HarnessOptions, HarnessPlan, Knob, Variant, Writer } from "./types";

/** Each throws a `HarnessRefusal` for what the user asked amiss. */
export interface Planner {
  entries(): HarnessEntry[];
  plan(options: HarnessOptions): HarnessPlan;
  /** The thread that stores to a byte of a buffer, counted from where its pointer points. */
  writer(plan: HarnessPlan, buffer: string, offset: number): Writer | undefined;
  /** The kernel as it stands, and what can be swept in it. */
  tuning(options: HarnessOptions): { plan: HarnessPlan; knobs: Knob[] };
  variant(options: HarnessOptions, choices: Choices): Variant;
  application(options: HarnessOptions, choices: Choices): Application;
}

export function createPlanner(read: Read, flags: Flags): Planner {
  const facts = read();
  let last: { key: string; tunable: Tunable } | undefined;

  function tunableFor(given: HarnessOptions): Tunable {
    const key = JSON.stringify(given);
    if (last?.key === key) return last.tunable;
    const options: HarnessOptions = { scale: "large", ...given };
    const base = makePlan(facts, flags, options, true);
    if (!base.plan.launch)
      throw new HarnessRefusal(
        l10n.t("'{0}' is a host function. Tune one of the kernels that it launches.", base.plan.name),
      );
    last = { key, tunable: { read, facts, flags, options, base } };
    return last.tunable;
  }

  return {
    entries: () => harnessEntries(facts.unit),
    plan: (options) => makePlan(facts, flags, options).plan,
    writer(plan, buffer, offset) {
      const { name, line, launch } = plan;
      const { sizing } = makePlan(facts, flags, { name, line, like: plan, block: launch?.block });
      return writerOf(sizing.layout.call, buffer, offset);
    },
    tuning: (options) => ({ plan: tunableFor(options).base.plan, knobs: knobsOf(tunableFor(options)) }),
    variant: (options, choices) => variantOf(tunableFor(options), choices),
    application: (options, choices) => applicationOf(tunableFor(options), choices),
  };
}
