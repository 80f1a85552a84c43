import * as vscode from "vscode";
import { styledLine, type Style } from "./style";

const CTRL_C = "\x03";
/** VS Code says that a terminal "failed to launch" if it fails within half a second. */
const LAUNCH_MS = 600;

/** A terminal that shows what the build tools say. It takes text before it has opened. */
export class LogTerminal implements vscode.Pseudoterminal {
  private readonly writes = new vscode.EventEmitter<string>();
  private readonly closes = new vscode.EventEmitter<number | void>();
  private readonly interruption = new AbortController();
  /** What is still to be shown; undefined once the terminal is open. */
  private waiting?: string[] = [];
  private ending?: { readonly exitCode?: number };
  private openedMs = 0;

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

  end(exitCode: number | undefined): void {
    if (this.ending) return;
    this.ending = { exitCode };
    if (!this.waiting) this.leave(exitCode);
  }

  open(): void {
    this.openedMs = performance.now();
    this.writes.fire(this.waiting?.join("") ?? "");
    this.waiting = undefined;
    if (this.ending) this.leave(this.ending.exitCode);
  }

  close(): void {
    if (!this.ending) this.interruption.abort();
  }

  handleInput(data: string): void {
    if (data.includes(CTRL_C)) this.close();
  }

  private leave(exitCode: number | undefined): void {
    const waitMs = exitCode ? this.openedMs + LAUNCH_MS - performance.now() : 0;
    setTimeout(() => this.closes.fire(exitCode), Math.max(0, waitMs));
  }
}
