import { figure, under } from "../report/rows.mjs";
import { runLargeFile, runManyFiles } from "../runs/files.mjs";
import { interleave } from "../runs/rounds.mjs";
import { CAN_READ_USAGE, NO_USAGE } from "../systems/usage.mjs";

const LARGE_BYTES = 2 * 2 ** 30;
const MANY = 100_000;

export const files = {
  title: "Files: one of 2GB beside other work, and 100,000 of 4KB",

  async run({ rounds, stores: { chosen: store }, scaled }) {
    if (store.skipped) return [store];
    if (!CAN_READ_USAGE) return [NO_USAGE];
    const contenders = [
      { name: "large", run: () => runLargeFile(store, scaled(LARGE_BYTES)) },
      { name: "many", run: () => runManyFiles(store, scaled(MANY)) },
    ];
    const [large, many] = await interleave({ label: "files", rounds, contenders, run: ({ run }) => run() });
    return [
      figure({ name: "Large: from the folder to the target", unit: "s", runs: large, field: "seconds" }),
      figure({ name: "Large: most resident memory", unit: "MB", runs: large, field: "peakMb", must: under(300) }),
      figure({ name: "Meanwhile: a small file, past settle, p99", unit: "ms", runs: large, field: "smallMs" }),
      figure({ name: "Meanwhile: a webhook to its delivery, p99", unit: "ms", runs: large, field: "hookMs" }),
      figure({ name: "Many: delivered", unit: "/s", runs: many, field: "filesPerSecond" }),
      figure({ name: "Many: most resident memory", unit: "MB", runs: many, field: "peakMb", must: under(350) }),
      figure({ name: "A scan: CPU time", unit: "ms", runs: many, field: "scanCpuMs" }),
      // The only bytes read should be the event loop's wake-ups and the store's pages.
      figure({
        name: "A scan: read for each file of 4,096",
        unit: "B",
        runs: many,
        field: "bytesPerFile",
        must: under(32),
      }),
    ];
  },
};
