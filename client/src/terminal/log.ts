import * as vscode from "vscode";
import { styledLine, type Style } from "./style";
import { showTask } from "./task";

const CTRL_C = "\x03";

/** A terminal that shows what the build tools say. It takes text before it has opened. */
export class LogTerminal implements vscode.Pseudoterminal {
  private readonly writes = new vscode.EventEmitter<string>();
  private readonly closes = new vscode.EventEmitter<number>();
  private readonly interruption = new AbortController();
  /** What is still to be shown; undefined once the terminal is open. */
  private waiting?: string[] = [];
  private exitCode?: number;

  readonly onDidWrite = this.writes.event;
  readonly onDidClose = this.closes.event;
  /** Fires when the user presses Ctrl+C or closes the terminal. */
  readonly interrupted = this.interruption.signal;

  write(text: string): void {
    const shown = text.replace(/\r?\n/g, "\r\n");
    if (this.waiting) this.waiting.push(shown);
    else this.writes.fire(shown);
  }

  /** Warpwise's own words, set apart from the tools'. */
  say(text: string, style: Style = "cyan"): void {
    this.write(styledLine(text, style));
  }

  end(exitCode: number): void {
    if (this.exitCode !== undefined) return;
    this.exitCode = exitCode;
    if (!this.waiting) this.closes.fire(exitCode);
  }

  open(): void {
    this.writes.fire(this.waiting?.join("") ?? "");
    this.waiting = undefined;
    if (this.exitCode !== undefined) this.closes.fire(this.exitCode);
  }

  close(): void {
    if (this.exitCode === undefined) this.interruption.abort();
  }

  handleInput(data: string): void {
    if (data.includes(CTRL_C)) this.close();
  }
}

export interface BuildLog {
  readonly terminal: LogTerminal;
  /** Frees the terminal for the program. */
  handOver(): Promise<void>;
}

export function showBuildLog(name: string): BuildLog {
  const terminal = new LogTerminal();
  const execution = new vscode.CustomExecution(() => Promise.resolve(terminal));
  // A build is worth finishing even where its log cannot be shown.
  const ended = showTask({ name, execution, part: "build" }).catch(() => undefined);
  return {
    terminal,
    async handOver() {
      terminal.end(0);
      await ended;
    },
  };
}
