// Takes what the package needs from the repository: the document's types, and the licences.

import { copyFile, rm, writeFile } from "node:fs/promises";
import generate, { astToString } from "openapi-typescript";

const document = new URL("../../openapi.json", import.meta.url);
const types = await generate(document, { rootTypes: true, rootTypesNoSchemaPrefix: true });
await writeFile("src/schema.ts", astToString(types));
await rm("dist", { recursive: true, force: true });
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) await copyFile(`../../../${name}`, name);
