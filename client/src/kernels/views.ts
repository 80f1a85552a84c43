// Makes the parts that show a kernel, and joins them.
import type * as vscode from "vscode";
import { tellMenusOfDeviceCode } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { WarpPage } from "../panel/warp-page";
import type { Results } from "../run/results";
import { KernelLenses } from "./lenses";
import { Listings } from "./listings";
import { Resources } from "./resources";

export interface KernelViews {
  readonly listings: Listings;
  readonly warpPage: WarpPage;
}

export function createKernelViews(
  { extensionUri, subscriptions }: vscode.ExtensionContext,
  server: LanguageServer,
  results: Results,
): KernelViews {
  const resources = new Resources(server);
  const listings = new Listings(server);
  const warpPage = new WarpPage(extensionUri, server, resources);
  subscriptions.push(
    resources,
    listings,
    warpPage,
    new KernelLenses(server, results, resources),
    tellMenusOfDeviceCode(),
  );
  return { listings, warpPage };
}
