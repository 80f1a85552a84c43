// Makes the parts that show a kernel, and joins them.
import type * as vscode from "vscode";
import { tellMenusOfDeviceCode } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { WarpPage } from "../panel/warp-page";
import type { Results } from "../run/results";
import { CompileErrors } from "./compile-errors";
import { DeviceCompiler } from "./compiler";
import { KernelLenses } from "./lenses";
import { Listings } from "./listings";
import { Measurements } from "./measurements";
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
  const compiler = new DeviceCompiler(server);
  const resources = new Resources(server, compiler);
  const measurements = new Measurements(server, results);
  const listings = new Listings(compiler);
  const warpPage = new WarpPage(extensionUri, { server, compiler, resources, measurements });
  const lenses = new KernelLenses(server, results, compiler, resources);
  const errors = new CompileErrors(compiler, resources);
  subscriptions.push(compiler, errors, measurements, listings, warpPage, lenses, tellMenusOfDeviceCode());
  return { listings, warpPage };
}
