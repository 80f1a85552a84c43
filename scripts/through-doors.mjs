// A bundler runs every module that an api.ts names as soon as one is needed. That would slow each start, and bring
// Node into the pages. So each import of a door is bundled as imports of the modules behind it.
import { readFileSync } from "node:fs";
import path from "node:path";

const namesIn = (list) => list.split(",").flatMap((name) => (/^\s*(type |$)/.test(name) ? [] : [name.trim()]));

function modulesBehind(door) {
  const lines = readFileSync(`${door}.ts`, "utf8").matchAll(/^export \{([^}]*)\} from "(.*)";/gm);
  return new Map([...lines].flatMap(([, list, from]) => namesIn(list).map((name) => [name, from])));
}

export const throughDoors = {
  name: "through-doors",
  setup(build) {
    build.onLoad({ filter: /\.tsx?$/ }, ({ path: file }) => ({
      loader: "default",
      contents: readFileSync(file, "utf8").replace(/^import \{([^}]*)\} from "(\..*)\/api";/gm, (whole, list, part) => {
        const modules = modulesBehind(path.resolve(path.dirname(file), part, "api"));
        const imports = namesIn(list).map(
          (name) => `import { ${name} } from "${part}/${modules.get(name.split(" ")[0]) ?? "api"}";`,
        );
        // Lines keep their numbers, for source maps.
        return imports.join("") + whole.replace(/.+/g, "");
      }),
    }));
  },
};
