import Table from "cli-table3";

const wholeNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function renderSection({ title, rows, seconds, failure }) {
  if (failure !== undefined) return `\n${title}\nFAILED: ${failure}`;
  const measured = rows.filter((row) => !row.skipped && !row.failed);
  const notes = rows.filter((row) => row.skipped).map(({ name, skipped }) => `Skipped ${name}: ${skipped}.`);
  const failures = rows.filter((row) => row.failed).map(({ name, failed }) => `FAILED ${name}: ${failed}`);
  const table = measured.length > 0 ? [renderTable(measured)] : [];
  return ["", `${title} (took ${seconds} s)`, ...table, ...notes, ...failures].join("\n");
}

function renderTable(rows) {
  const table = new Table({
    head: ["", "Median", "Range", "Must", "Aim"],
    colAligns: ["left", "right", "right"],
    style: { head: [], border: [], compact: true },
  });
  for (const { name, unit, value, rounds, must, aim } of rows) {
    const range = `${format(Math.min(...rounds))} – ${format(Math.max(...rounds))}`;
    table.push([name, `${format(value)} ${unit}`, range, verdict(must), verdict(aim)]);
  }
  return table.toString();
}

function verdict(target) {
  return target ? `${target.relation} ${format(target.bound)}: ${target.met ? "met" : "MISSED"}` : "";
}

function format(number) {
  return (number >= 100 ? wholeNumber : threeDigits).format(number);
}
