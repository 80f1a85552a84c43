// The launches that a run has made. One place in the code may launch in every round of a loop, or for every caller.
import type { Span } from "../../../syntax/ir";
import { Extremes } from "../../extremes";
import { templateKey } from "../../interpreter/templates";
import type { Launch, LaunchCase } from "../../scenario";
import { constantOf, type Scalar } from "../../values/scalar";
import { scalarKey } from "../../values/term";
import { buffersIn, targetsOf } from "../buffers";
import { restsOnOpaque } from "../evidence";
import type { LaunchValues, Parts } from "./launch-values";

/** How many different launches of one place are worked out; up to the second number, those with a new extreme too. */
const USUAL_VISITS = 8;
const MAX_VISITS = 48;
/** Finding no values takes the longest search, and is likely to happen again. */
const FAILED_VISIT = 3;

interface Site {
  visits: number;
  readonly extremes: Extremes;
  readonly cases: Map<string, readonly LaunchCase[]>;
  /** What its launches were, apart from their constants. */
  readonly forms: Set<string>;
}

export class Sites {
  readonly launches: Launch[] = [];
  /** Where a kind of launch was left untried, by kernel. */
  readonly untried: Map<string, Span> = new Map();
  /** The dynamic shared memory that each kernel was seen to be allowed. */
  readonly sharedLimits: Map<string, number> = new Map();
  private readonly sites = new Map<Span, Map<string, Site>>();

  casesFor(kernel: string, launch: LaunchValues, parts: Parts, find: () => LaunchCase[]): readonly LaunchCase[] {
    const site = this.siteOf(launch.span, kernel);
    const { grid, block, numbers, sizes } = parts;
    const amounts: Scalar[] = [
      ...[...grid, ...block, ...numbers, ...sizes].map(({ scalar }) => scalar),
      ...launch.args.flatMap(targetsOf).map(({ pointer }) => pointer.offset),
      launch.sharedBytes?.scalar ?? 0,
    ];
    const instance = templateKey(launch.templateArguments);
    const buffers = buffersIn(launch.args).map(({ id, name }) => `${id}${name}`);
    const key = `${instance} ${[launch.when, ...amounts].map(scalarKey).join()} ${buffers.join()}`;
    const isPlain = launch.args.every(({ kind }) => kind === "number" || kind === "pointer");
    const known = isPlain ? site.cases.get(key) : undefined;
    if (known?.length) return known;

    const open = amounts.filter((amount) => typeof amount !== "number");
    const form = `${instance} ${open.map(scalarKey).join()}`;
    const isExtreme = site.extremes.widen(amounts.map((amount) => constantOf(amount) ?? NaN));
    if (site.visits >= (isExtreme && site.forms.has(form) ? MAX_VISITS : USUAL_VISITS)) {
      // One that lies between those that were tried is spared, like the middle rounds of a loop.
      const isUnlike = (isExtreme || !site.forms.has(form)) && site.forms.size > 0 && !open.some(restsOnOpaque);
      if (isUnlike && !this.untried.has(kernel)) this.untried.set(kernel, launch.span);
      return [];
    }
    const cases = find();
    site.cases.set(key, cases);
    site.visits += cases.length > 0 ? 1 : FAILED_VISIT;
    if (cases.length > 0) site.forms.add(form);
    return cases;
  }

  private siteOf(span: Span, kernel: string): Site {
    const byKernel = this.sites.get(span) ?? new Map<string, Site>();
    const site = byKernel.get(kernel) ?? { visits: 0, extremes: new Extremes(), cases: new Map(), forms: new Set() };
    this.sites.set(span, byKernel.set(kernel, site));
    return site;
  }
}
