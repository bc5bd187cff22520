import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../support/folder.ts";

/** An app's self-signed certificate and its key, as PEM text. It takes openssl. */
export function aCertificate(name = "onceflow") {
  const cwd = temporaryFolder();
  const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout key.pem -out cert.pem`.split(" ");
  execFileSync("openssl", args, { cwd, stdio: "ignore" });
  const [certificate, key] = ["cert.pem", "key.pem"].map((name) => readFileSync(join(cwd, name), "utf8"));
  return { certificate, key };
}
