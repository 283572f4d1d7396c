// Packs a folder of PNGs as tightly as free-tex-packer-core can: node free_tex_packer.js FOLDER OUT
const fs = require("node:fs");
const path = require("node:path");
const { packAsync } = require("free-tex-packer-core");

const [folder, out] = process.argv.slice(2);
const images = fs.readdirSync(folder).map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));
packAsync(images, { packer: "OptimalPacker", allowRotation: true, width: 4096, height: 4096 }).then((files) => {
  fs.mkdirSync(out, { recursive: true });
  for (const file of files) fs.writeFileSync(path.join(out, file.name), file.buffer);
});
