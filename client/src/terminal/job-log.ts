// What a job shows in its terminal before and after the program.
import * as vscode from "vscode";
import { LogTerminal } from "./log";
import { endOfTask, showTask, type ShownTask } from "./task";

export interface Ending {
  /** Decides the mark on the terminal's tab. A job that the user stopped has none. */
  readonly exitCode?: number;
  readonly text?: string;
}

/** A job's last task is always one of these, so that Rerun Last Task does the whole job `again`. */
export class JobLog {
  readonly terminal: LogTerminal;
  private readonly shown?: Promise<unknown>;
  private program?: { readonly name: string; readonly wasClosed: boolean };

  /** `own` is the terminal of a task from tasks.json. That lasts until the program, in another terminal, has ended. */
  constructor(
    name: string,
    private readonly again: () => void,
    private readonly own?: LogTerminal,
  ) {
    this.terminal = own ?? new LogTerminal();
    if (!own) this.shown = this.show(this.terminal, { name, part: "build" });
  }

  /** Frees the terminal for the program that `launch` starts. */
  async handOver<Result extends { wasClosed?: boolean }>(name: string, launch: () => Promise<Result>): Promise<Result> {
    await this.end(0);
    const result = await launch();
    this.program = { name, wasClosed: result.wasClosed === true };
    return result;
  }

  async finish({ exitCode, text }: Ending): Promise<void> {
    await this.end(exitCode);
    if (!this.program) return;
    const terminal = new LogTerminal();
    if (text) terminal.say(text, exitCode ? "bold" : "cyan");
    terminal.end(exitCode);
    await this.show(terminal, { name: this.program.name, part: "ending", closesItself: this.program.wasClosed });
  }

  private async end(exitCode: number | undefined): Promise<void> {
    if (!this.own) this.terminal.end(exitCode);
    await this.shown;
  }

  private show(terminal: LogTerminal, task: Omit<ShownTask, "execution">): Promise<unknown> {
    const unused = [terminal];
    const execution = new vscode.CustomExecution(() => Promise.resolve(unused.pop() ?? this.rerun(task)));
    // A job is worth finishing even where its log cannot be shown.
    return showTask({ ...task, execution }).catch(() => undefined);
  }

  /** Ends at once, so that the new job gets the same terminal. */
  private rerun(task: Omit<ShownTask, "execution">): LogTerminal {
    const terminal = new LogTerminal();
    terminal.end(0);
    void endOfTask(task).then(this.again);
    return terminal;
  }
}
