import * as l10n from "@vscode/l10n";
import { render } from "preact";
import type { HostMessage } from "../src/panel/protocol";
import { App, Undrawable, type PanelState } from "./App";
import { send } from "./host";
import "./styles/index.css";

let state: PanelState = {};

function receive(message: HostMessage): PanelState {
  switch (message.type) {
    case "init":
      l10n.config({ contents: message.bundle ?? {} });
      // Also chooses the right forms of Han characters, and the language of dates.
      document.documentElement.lang = message.language;
      return { init: message };
    case "run":
      return { run: message.state };
    case "report":
      return { report: message.report };
    case "environment":
      return { environment: message.state };
    case "gpuStatus":
      return { gpuStatus: message.status };
    case "kernel":
      return { kernel: message.state };
    case "warp":
      return { warp: message.state };
  }
}

let root = document.body.appendChild(document.createElement("main"));

function draw(): void {
  try {
    render(<App {...state} />, root);
  } catch (error) {
    // A render that stopped half way leaves a tree that cannot be patched.
    root.remove();
    root = document.body.appendChild(document.createElement("main"));
    render(<Undrawable error={error} />, root);
  }
}

window.addEventListener("message", (event: MessageEvent<HostMessage>) => {
  state = { ...state, ...receive(event.data) };
  draw();
});
send({ type: "ready" });
