// The page's only door to the extension.
import type { Action, PageMessage } from "../src/panel/protocol";

/** What outlives a hidden view: only how the user arranged it. */
interface ViewState {
  readonly version: 1;
  readonly openSections: Readonly<Record<string, boolean>>;
}

interface WebviewApi {
  postMessage(message: PageMessage): void;
  getState(): ViewState | undefined;
  setState(state: ViewState): void;
}

declare function acquireVsCodeApi(): WebviewApi;

let acquired: WebviewApi | undefined;

function api(): WebviewApi {
  return (acquired ??= acquireVsCodeApi());
}

export function send(message: PageMessage): void {
  api().postMessage(message);
}

export function act(action: Action): void {
  send({ type: "action", action });
}

function openSections(): ViewState["openSections"] {
  const state = api().getState();
  return state?.version === 1 ? state.openSections : {};
}

export function wasSectionOpen(id: string): boolean | undefined {
  return openSections()[id];
}

export function rememberSection(id: string, isOpen: boolean): void {
  api().setState({ version: 1, openSections: { ...openSections(), [id]: isOpen } });
}
