import type { Found, ProgramFacts } from "../../analysis/facts";
import type { DeviceFault } from "../../analysis/device/faults";
import type { HostFault } from "../../analysis/checks";
import type { Location } from "../../source/file";
import type { Span } from "../../syntax/ir";
import type { Finding, Fix, Note, RuleInfo, Severity } from "../finding";
import { asUnfollowed, severityOf, type Harm, type Premise } from "../severity";

export type Remark = readonly [at: Span | undefined, message: string];

export interface Description {
  readonly at: Span | Location;
  /** By default, that of the rule's usual severity. */
  readonly harm?: Harm;
  readonly assumes?: readonly (Premise | false | undefined)[];
  readonly message: string;
  /** Those with no place are left out. */
  readonly related?: readonly (Remark | undefined)[];
  /** Of the findings on one line, only the first about each subject is kept. */
  readonly subject?: string;
  /** Findings that share this become one, with the other places as related lines. */
  readonly cause?: object | string;
}

interface Definition<Witness> extends RuleInfo {
  check(facts: ProgramFacts): Iterable<Witness>;
  describe(witness: Witness, facts: ProgramFacts): Description;
  /** While its fault stands, nothing is said of what the buffers hold, so its fix may bring that to light. */
  readonly hidesContents?: boolean;
  /** Where there are several, the likeliest comes first. */
  fix?(witness: Witness, facts: ProgramFacts): Fix | undefined | (Fix | undefined)[];
}

export interface Rule extends RuleInfo {
  findings(facts: ProgramFacts): (Finding & Pick<Description, "subject" | "cause"> & { readonly related: Note[] })[];
}

class WordedFinding implements Finding {
  private known?: readonly Fix[];

  constructor(
    readonly rule: string,
    readonly severity: Severity,
    readonly assumes: readonly Premise[],
    readonly location: Location,
    readonly message: string,
    readonly related: Note[],
    readonly subject: string,
    readonly cause: Description["cause"],
    private readonly fix: () => Fix | undefined | (Fix | undefined)[],
  ) {}

  /** Worked out on demand: an editor asks for few of them. */
  get fixes(): readonly Fix[] {
    return (this.known ??= [this.fix()].flat().filter((fix) => fix !== undefined));
  }
}

const OF_CONTENTS = ["uninitialised-read", "unused-result"];

export function defineRule<Witness>(definition: Definition<Witness>): Rule {
  const { id, group } = definition;
  const word = (witness: Witness, facts: ProgramFacts): WordedFinding => {
    const { at, harm, assumes = [], message, related = [], subject = "", cause } = definition.describe(witness, facts);
    const notes = related.flatMap((remark) =>
      remark?.[0] ? [{ location: facts.locate(remark[0]), message: remark[1] }] : [],
    );
    const location = "file" in at ? at : facts.locate(at);
    const stated = [...new Set(assumes.filter((premise) => typeof premise === "string"))];
    const premises = (witness as Partial<Found<unknown>>).isUnfollowed ? asUnfollowed(stated) : stated;
    const severity = severityOf(definition.severity, harm, premises);
    return new WordedFinding(id, severity, premises, location, message, notes, subject, cause, () =>
      [definition.fix?.(witness, facts)]
        .flat()
        .map((fix) => (fix && definition.hidesContents ? { mayReveal: OF_CONTENTS, ...fix } : fix)),
    );
  };
  return {
    id,
    group,
    severity: definition.severity,
    doc: () => definition.doc(),
    findings: (facts) => [...definition.check(facts)].map((witness) => word(witness, facts)),
  };
}

export type { Found };

export function deviceFaults<Kind extends DeviceFault["kind"]>(
  facts: ProgramFacts,
  ...kinds: Kind[]
): Found<DeviceFault & { kind: Kind }>[] {
  return facts.deviceFaults.filter((found): found is Found<DeviceFault & { kind: Kind }> =>
    kinds.includes(found.fault.kind as Kind),
  );
}

export function isOfKind<Kind extends DeviceFault["kind"]>(
  found: Found<DeviceFault>,
  kind: Kind,
): found is Found<Extract<DeviceFault, { kind: Kind }>> {
  return found.fault.kind === kind;
}

export function hostFaults<Kind extends HostFault["kind"]>(
  facts: ProgramFacts,
  kind: Kind,
): (HostFault & { kind: Kind })[] {
  return facts.hostFaults.filter((fault): fault is HostFault & { kind: Kind } => fault.kind === kind);
}
