import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

const read = (file: string) => readFileSync(file, "utf8");
const { contributes, capabilities, ...listing } = JSON.parse(read("package.json"));
const settings: [string, { type: string; enum?: unknown; items?: { enum?: unknown } }][] =
  contributes.configuration.flatMap(({ properties }) => Object.entries(properties));

it("has a text for each placeholder, and no text to spare", () => {
  const used = [...read("package.json").matchAll(/"%([\w.]+)%"/g)].map((match) => match[1]);
  expect(used.sort()).toEqual(Object.keys(JSON.parse(read("package.nls.json"))).sort());
});

it("has what a marketplace shows: an icon, categories, keywords, and this version's changes", () => {
  const icon = readFileSync(listing.icon);
  expect([icon.toString("latin1", 1, 4), icon.readUInt32BE(16) >= 128]).toEqual(["PNG", true]);
  expect(listing.categories).toContain("Linters");
  expect(listing.keywords).toContain("CUDA");
  expect(read("CHANGELOG.md")).toContain(`## ${listing.version}`);
});

it("describes every setting", () => {
  const bare = settings.filter(([, setting]) => !("description" in setting || "markdownDescription" in setting));
  expect(bare).toEqual([]);
});

it("puts only its own commands in menus and on keys", () => {
  const commands = contributes.commands.map(({ command }) => command);
  const placed = [...Object.values(contributes.menus).flat(), ...contributes.keybindings].flatMap(
    ({ command }) => command ?? [],
  );
  expect(commands).toEqual(expect.arrayContaining(placed));
});

it("keeps an untrusted workspace from setting any free text that reaches a tool", () => {
  const free = settings.filter(
    ([, { type, ...rest }]) => ["string", "array", "object"].includes(type) && !rest.enum && !rest.items?.enum,
  );
  const reachingTools = free.map(([name]) => name).filter((name) => !name.startsWith("warpwise.check."));
  expect(capabilities.untrustedWorkspaces.restrictedConfigurations.toSorted()).toEqual(reachingTools.sort());
});

it("is documented: every setting and command is in the manual", () => {
  const manual = read("docs/settings.md");
  const names = [...settings.map(([name]) => name), ...contributes.commands.map(({ command }) => command)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
