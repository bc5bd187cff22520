// Azurite takes seconds to start, so all tests that need it run from this one file.
import { beforeAll, describe } from "vitest";
import { startAzurite } from "../../stand-ins/azurite.ts";
import { credentialTests } from "./credentials.ts";
import { noticeTests } from "./notices.ts";
import { probeTests } from "./probes.ts";
import { snapshotTests } from "./snapshots.ts";
import { sourceTests } from "./source.ts";
import { targetTests } from "./target.ts";

beforeAll(startAzurite);

describe("a Blob source", sourceTests);
describe("a Blob source with Event Grid", noticeTests);
describe("snapshots in Blob Storage", snapshotTests);
describe("a Blob target", targetTests);
describe("an account's credential", credentialTests);
describe("doctor", probeTests);
