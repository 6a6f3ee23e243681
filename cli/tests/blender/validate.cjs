// node validate.cjs FOLDER: prints the validator's errors and warnings for each file in FOLDER.
const fs = require('node:fs');
const path = require('node:path');
const { validateBytes } = require('gltf-validator');

const WARNING = 1;

/** @param {string} folder */
async function validateAll(folder) {
  const names = fs.readdirSync(folder);
  for (const name of names) {
    const report = await validateBytes(new Uint8Array(fs.readFileSync(path.join(folder, name))));
    for (const { severity, code, pointer, message } of report.issues.messages) {
      if (severity <= WARNING) console.log(`${name}: ${code} ${pointer}: ${message}`);
    }
  }
  console.log(`${names.length} files checked`);
}

validateAll(process.argv[2]);
