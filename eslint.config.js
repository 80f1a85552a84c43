import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const SOURCE = ["server/src/**/*.ts", "toolchain/**/*.ts", "client/**/*.{ts,tsx}", "cli/**/*.ts"];

const only = {
  treeSitter: { group: ["web-tree-sitter"], message: "Only server/src/syntax sees tree-sitter." },
  protocol: {
    group: ["vscode-languageserver", "vscode-languageserver/*"],
    message: "Only server/src/lsp knows the protocol.",
  },
  editor: { group: ["vscode"], message: "This code also runs outside VS Code." },
  spawning: { group: ["execa"], message: "Only toolchain spawns." },
};
const rawSpawning = { group: ["child_process", "node:child_process"], message: "Spawn with execa." };
const network = { regex: "^(node:)?(https?|http2|net|tls|dgram|dns)(/|$)", message: "Warpwise uses no network." };

const pastTheDoor = {
  regex: "^(\\.\\./)+(server/src|toolchain)/(?!api$)",
  message: "Import the server and the toolchain through their api.ts.",
};

/** Forbids `files` to import the given folders, and every restricted library but those it `may` use. */
function layer(files, folders, may = []) {
  const patterns = Object.entries(only).flatMap(([name, pattern]) => (may.includes(name) ? [] : [pattern]));
  const upward = folders.map((folder) => ({ regex: `^\\.\\./(.*/)?${folder}(/|$)`, message: "Imports point one way." }));
  return {
    files,
    rules: {
      "no-restricted-imports": ["error", { patterns: [...patterns, rawSpawning, network, pastTheDoor, ...upward] }],
    },
  };
}

const SERVER_LAYERS = ["source", "syntax", "analysis", "rules", "features", "workspace", "lsp"];
/** What each part of the analysis may not import. */
const ANALYSIS_LAYERS = {
  values: ["host", "device", "models", "checks"],
  interpreter: ["host", "device", "models", "checks"],
  device: ["host", "models", "checks"],
  host: ["models", "checks"],
  models: ["checks"],
  checks: ["models"],
};
const SERVER_LIBRARIES = { syntax: ["treeSitter"], lsp: ["protocol"] };

export default typescript.config(
  { ignores: ["dist", "node_modules", ".*/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: SOURCE,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: "error",
      "no-restricted-globals": ["error", "fetch", "WebSocket", "XMLHttpRequest", "EventSource"],
    },
  },
  ...SERVER_LAYERS.map((name, index) =>
    layer(
      [`server/src/${name}/**`],
      [...SERVER_LAYERS.slice(index + 1), "toolchain", "client", "cli"],
      SERVER_LIBRARIES[name],
    ),
  ),
  ...Object.entries(ANALYSIS_LAYERS).map(([name, above]) =>
    layer([`server/src/analysis/${name}/**`], [...above, ...SERVER_LAYERS.slice(3), "toolchain", "client", "cli"]),
  ),
  layer(["client/src/**"], ["cli"], ["editor"]),
  layer(["toolchain/**"], ["client", "cli"], ["spawning"]),
  layer(["client/webview/**", "cli/**"], []),
);
