import * as l10n from "@vscode/l10n";
import type * as vscode from "vscode";
import { Service } from "../editor/service";
import { historyKeyOf, type History, type HistoryEntry, type Report } from "../../../toolchain/api";
import { compareInHistory, compareWithChosen, type Chosen, type Compared } from "./comparing";
import type { CurrentProgram } from "./current";
import { Edits } from "./edits";
import { keyOf } from "./program";

/** What the user has asked to see. All else is worked out from this, the history and the sources. */
interface Wanted {
  /** A run of the user's own, whose program's history is listed. */
  readonly own?: Report;
  /** Lies over `own` until it is closed. */
  readonly opened?: { readonly report: Report; readonly fileName: string };
  readonly chosen?: Chosen;
}

interface Shown extends Compared {
  readonly report: Report;
  /** For a report that was opened from a file. */
  readonly fileName?: string;
  /** The user's own runs, also beside an opened report. */
  readonly history: readonly HistoryEntry[];
  readonly historyOf?: Report["program"];
}

/** The report on show, with a history and what it is compared with. It follows the current program. */
export class Results extends Service {
  shown?: Shown;
  /** The newest run on the CPU in that history. */
  emulated?: Edits;
  private edits?: Edits;
  private wanted: Wanted = {};
  private followed?: string;
  private work: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly history: History,
    current: CurrentProgram,
  ) {
    super();
    const follow = (): void => void this.follow(current.program && keyOf(current.program)).catch(() => undefined);
    this.hold(current.onDidChange(follow), { dispose: () => this.watch(undefined, undefined) });
    follow();
  }

  /** A source of the report on show has changed since. */
  get isStale(): boolean {
    return this.edits?.isStale ?? false;
  }

  /** Whether the file has changed since the report on show. Undefined where that report is not about it. */
  isEdited({ uri }: Pick<vscode.TextDocument, "uri">): boolean | undefined {
    return this.edits?.isEdited(uri);
  }

  /** The report is shown even where it cannot be kept. */
  async add(report: Report): Promise<void> {
    await this.history.add(report).finally(() => this.want(() => ({ own: report })));
  }

  open(report: Report, fileName: string): Promise<void> {
    return this.want(({ own }) => ({ own, opened: { report, fileName } }));
  }

  close(): Promise<void> {
    return this.want(({ own }) => ({ own }));
  }

  showPast(id: string): Promise<void> {
    return this.want(async ({ own }) => ({ own: await this.load(own, id) }));
  }

  /** A pin lasts, for the program's later runs too. An opened report is compared with the run just once. */
  compareWithRun(id: string | undefined): Promise<void> {
    if (!this.wanted.opened) return this.pin(id);
    return this.want(async (now) => ({ ...now, chosen: id ? { report: await this.load(now.own, id) } : undefined }));
  }

  compareWithFile(report: Report, fileName: string): Promise<void> {
    return this.want((now) => ({ ...now, chosen: { report, fileName } }));
  }

  pin(id: string | undefined): Promise<void> {
    return this.want(async ({ own, opened }) => {
      if (own) await this.history.pin(historyKeyOf(own.program), id);
      return { own, opened };
    });
  }

  /** Going to a program that has been run brings back its last run. */
  private async follow(program: string | undefined): Promise<void> {
    if (!program || program === this.followed) return;
    this.followed = program;
    await this.want(async (now) => {
      if (now.own && historyKeyOf(now.own.program) === program) return now;
      const [last] = await this.history.list(program);
      const own = last && (await this.history.load(program, last.id));
      return own ? { own, opened: now.opened, chosen: now.opened && now.chosen } : now;
    });
  }

  private async load(own: Report | undefined, id: string): Promise<Report> {
    const report = own && (await this.history.load(historyKeyOf(own.program), id));
    if (!report) throw new Error(l10n.t("That run is no longer in the history, or its file is damaged."));
    return report;
  }

  /** One change at a time, so that a slow one never overwrites a later one. */
  private want(change: (now: Wanted) => Wanted | Promise<Wanted>): Promise<void> {
    const done = this.work.then(async () => {
      const wanted = await change(this.wanted);
      if (wanted !== this.wanted) await this.show(wanted);
    });
    this.work = done.catch(() => undefined);
    return done;
  }

  private async show(wanted: Wanted): Promise<void> {
    const { own, opened, chosen } = wanted;
    const report = opened?.report ?? own;
    const history = own ? await this.history.list(historyKeyOf(own.program)) : [];
    let compared: Compared = {};
    if (report && chosen) compared = compareWithChosen(report, chosen);
    else if (own && !opened) compared = await compareInHistory(own, this.history, history);

    const onCpu = history.find(({ mode }) => mode === "emulate");
    const atHand = [own, this.emulated?.report].find((each) => each?.id === onCpu?.id);
    const emulated = onCpu && (atHand ?? (await this.load(own, onCpu.id).catch(() => undefined)));
    const edits = await Promise.all([
      this.editsOf(report, !opened),
      emulated === report ? undefined : this.editsOf(emulated, true),
    ]);
    this.watch(edits[0], emulated === report ? edits[0] : edits[1]);
    this.wanted = wanted;
    this.shown = report && { report, fileName: opened?.fileName, history, historyOf: own?.program, ...compared };
    this.changed();
  }

  private async editsOf(report: Report | undefined, isOwn: boolean): Promise<Edits | undefined> {
    const watching = [this.edits, this.emulated].find((each) => each?.report === report);
    if (watching || !report) return watching;
    const edits = new Edits(report, isOwn);
    await edits.ready;
    edits.onDidChange(() => this.changed());
    return edits;
  }

  private watch(edits: Edits | undefined, emulated: Edits | undefined): void {
    for (const old of [this.edits, this.emulated]) if (old !== edits && old !== emulated) old?.dispose();
    this.edits = edits;
    this.emulated = emulated;
  }
}
