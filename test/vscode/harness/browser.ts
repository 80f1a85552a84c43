import { chromium, type Browser } from "playwright-core";
import { findOnPath } from "../../on-path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

export function findChromium(): string | undefined {
  return process.env.WARPWISE_CHROMIUM ?? findOnPath(...NAMES);
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-lcd-text",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
}
