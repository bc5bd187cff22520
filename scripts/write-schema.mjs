// Writes onceflow.schema.json from the definitions that the loader uses. Run `npm run build` first.
import { writeFileSync } from "node:fs";
import { editorSchema } from "../dist/runtime/configuration/schema.js";

writeFileSync(new URL("../onceflow.schema.json", import.meta.url), `${JSON.stringify(editorSchema(), null, 2)}\n`);
