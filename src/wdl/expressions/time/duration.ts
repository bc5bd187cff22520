// Reads and writes .NET's TimeSpan, which is held as a count of ticks of 100 ns.
import { invalidValue } from "../error.ts";
import { fitsInt64 } from "../values/types.ts";
import { type FormatToken, FRACTION_DIGITS, pad, tokenize } from "./format.ts";
import { TICKS_PER } from "./timestamp.ts";

interface DurationParts {
  d: bigint;
  h: bigint;
  m: bigint;
  s: bigint;
  fraction: string;
}

const MAX_DAY_DIGITS = 8;
/**
 * The ways to write a time span. The first layout that gives fewer than 24 hours applies, so as in .NET, 36:00:00 is 36
 * days.
 */
const LAYOUTS = [
  /^(?<d>\d{1,8})$/,
  /^(?:(?<d>\d{1,8})\.)?(?<h>\d\d?):(?<m>\d\d?)(?::(?<s>\d\d?)(?:\.(?<fraction>\d{1,7}))?)?$/,
  /^(?<d>\d{1,8}):(?<h>\d\d?):(?<m>\d\d?)(?::(?<s>\d\d?)(?:\.(?<fraction>\d{1,7}))?)?$/,
];

/** Throws a problem if the text is no time span. */
export function readDuration(text: string): bigint {
  const unsigned = text.trim().replace(/^-/, "");
  const groups = LAYOUTS.map((layout) => layout.exec(unsigned)?.groups).find(
    (found) => found && Number(found.h ?? 0) < 24,
  );
  const { d = "0", h = "0", m = "0", s = "0", fraction = "" } = groups ?? {};
  const seconds = ((BigInt(d) * 24n + BigInt(h)) * 60n + BigInt(m)) * 60n + BigInt(s);
  const length = seconds * TICKS_PER.second + BigInt(fraction.padEnd(FRACTION_DIGITS, "0"));
  const ticks = text.trim().startsWith("-") ? -length : length;
  if (groups && Number(m) < 60 && Number(s) < 60 && fitsInt64(ticks)) return ticks;
  throw invalidValue("The text is not a time span.", "Write it as days.hours:minutes:seconds, as in 1.02:30:00.");
}

/** Throws a problem if the format is not valid. As in .NET, a custom format shows no sign. */
export function formatDuration(ticks: bigint, format = "c", point = "."): string {
  const parts = partsOf(ticks < 0n ? -ticks : ticks);
  if (format.length <= 1) return (ticks < 0n ? "-" : "") + formatStandard(parts, format || "c", point);
  return tokenize(format, badFormat)
    .map((token) => formatToken(token, parts))
    .join("");
}

function partsOf(ticks: bigint): DurationParts {
  return {
    d: ticks / TICKS_PER.day,
    h: (ticks / TICKS_PER.hour) % 24n,
    m: (ticks / TICKS_PER.minute) % 60n,
    s: (ticks / TICKS_PER.second) % 60n,
    fraction: pad(ticks % TICKS_PER.second, FRACTION_DIGITS),
  };
}

function formatStandard({ d, h, m, s, fraction }: DurationParts, letter: string, point: string): string {
  const rest = `${pad(m, 2)}:${pad(s, 2)}`;
  const shortFraction = fraction.replace(/0+$/, "");
  if (letter === "G") return `${d}:${pad(h, 2)}:${rest}${point}${fraction}`;
  if (letter === "g") return `${d ? `${d}:` : ""}${h}:${rest}${shortFraction && point + shortFraction}`;
  if ("ctT".includes(letter)) return `${d ? `${d}.` : ""}${pad(h, 2)}:${rest}${shortFraction && `.${fraction}`}`;
  throw badFormat("Use c, g or G, or put % before a custom letter.");
}

function formatToken(token: FormatToken, parts: DurationParts): string {
  if (token.kind === "quoted") return token.text;
  if (token.kind === "field") {
    const { letter, width } = token;
    if (letter === "d" && width <= MAX_DAY_DIGITS) return pad(parts.d, width);
    if ((letter === "h" || letter === "m" || letter === "s") && width <= 2) return pad(parts[letter], width);
    if (letter === "f") return parts.fraction.slice(0, width);
    if (letter === "F") return parts.fraction.slice(0, width).replace(/0+$/, "");
  }
  throw badFormat("Use d, hh, mm, ss, f and F, and put \\ before any other character, as in hh\\:mm.");
}

function badFormat(mend: string): Error {
  return invalidValue("The time span format is not valid.", mend);
}
