// Bundles the pages into the classes that Maven packs. Each file's name has its digest.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

const pages = "../target/classes/dev/weir/features/console/pages";
await rm(pages, { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: ["src/main.tsx", "src/icon.svg"],
  entryNames: "[name]-[hash]",
  outdir: `${pages}/assets`,
  loader: { ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox120", "safari17.5"],
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

const outputs = Object.keys(metafile.outputs).map((path) => basename(path));
const page = await readFile("src/index.html", "utf8");
await writeFile(
  `${pages}/index.html`,
  page.replace(/"\w+(\.(?:js|css|svg))"/g, (_, ending: string) => {
    return `"/assets/${outputs.find((name) => name.endsWith(ending))}"`;
  }),
);

// The licences of the bundled libraries ask to go with their code.
const libraries = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  ),
);
let licences = "";
for (const library of [...libraries].sort()) {
  for (const file of (await readdir(library)).filter((name) => /^licen[cs]e/i.test(name))) {
    licences += `${library.replace("node_modules/", "")}\n\n${await readFile(`${library}/${file}`, "utf8")}\n`;
  }
}
await writeFile(`${pages}/licences.txt`, licences);
