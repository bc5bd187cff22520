import { posix } from "node:path";
import picomatch from "picomatch";
import { Meter } from "../../../core/patterns/meter.ts";
import { compilePattern } from "../../../core/patterns/pattern.ts";
import type { SourceContext } from "../../../core/source.ts";
import type { IgnoreReason } from "../../../core/watch.ts";
import type { FileSettings } from "./settings.ts";

/** What Office, editors, browsers, upload tools and sync clients write on the way, and what systems leave about. */
const TEMPORARY = [
  ".*",
  "~*",
  "*~",
  "*.{tmp,temp,swp,lock,lck,laccdb,ldb}",
  "*.{part,partial,filepart,crdownload,download,!sync}",
  "thumbs.db",
  "desktop.ini",
  "$recycle.bin",
  "system volume information",
  "lost+found",
];

/** The names under which Onceflow itself holds a file for a moment. */
export const OWN_PREFIX = ".onceflow-";

const MOST_NATIVE_STARS = 2;

type Matcher = (path: string) => boolean;
type Choices = Pick<FileSettings, "include" | "exclude" | "subfolders" | "temporary" | "marker" | "checksum">;

/** Why a source does not take a file. */
export interface Refusal {
  reason: IgnoreReason;
  detail: string;
  /** Whether someone may have put it there to be taken. */
  mayBeWork: boolean;
}

const REFUSALS = {
  temporary: { reason: "temporary", detail: "Its name is that of a hidden, temporary or lock file.", mayBeWork: false },
  excluded: { reason: "excluded", detail: "It matches a pattern of exclude.", mayBeWork: false },
  sidecar: { reason: "marker", detail: "It is a marker or a checksum file.", mayBeWork: false },
  subfolder: {
    reason: "subfolder",
    detail: "No file in a subfolder is taken. Move it up, set subfolders: true, or add the subfolder to exclude.",
    mayBeWork: true,
  },
} as const;

/** Which files are a source's. */
export class Selection {
  readonly #settings: Choices;
  readonly #isIncluded: Matcher;
  readonly #isExcluded: Matcher;
  readonly #isTemporary: Matcher;
  readonly #isSidecar: Matcher;
  readonly #notIncluded: Refusal;
  readonly #isOwnFolder: Matcher;

  /** `ownFolders` are those within the place to which files are moved. `isSame` compares as the place does. */
  constructor(settings: Choices, ownFolders: string[], isSame = isEqual) {
    const { include = ["*"], exclude = [], temporary, marker, checksum } = settings;
    const sidecars = [marker, checksum].flatMap((template) => template?.replace(/\{\w+\}/, "*") ?? []);
    this.#settings = settings;
    this.#isIncluded = matcherOf(include);
    this.#isExcluded = matcherOf(exclude);
    this.#isTemporary = matcherOf([`${OWN_PREFIX}*`, ...(temporary ? [] : TEMPORARY)]);
    const detail = `It does not match ${include.join(" or ")}. Remove or rename it, or add it to include or to exclude.`;
    this.#notIncluded = { reason: "pattern", detail, mayBeWork: true };
    this.#isSidecar = matcherOf(sidecars);
    this.#isOwnFolder = (folder) => ownFolders.some((own) => isSame(own, folder));
  }

  enters(folder: string): boolean {
    return folder === "." || (!this.#isInOwnFolder(folder) && !this.refusalOfFolder(folder));
  }

  takes(path: string): boolean {
    return !this.#isInOwnFolder(posix.dirname(path)) && !this.refusalOf(path);
  }

  /** Whether it takes what is at this path, reads it or has put it there. A folder's path ends with a slash. */
  covers(path: string): boolean {
    if (path.endsWith("/")) return this.#isInOwnFolder(path.slice(0, -1)) || this.enters(path.slice(0, -1));
    const refusal = this.refusalOf(path);
    return refusal === undefined || refusal === REFUSALS.sidecar;
  }

  /** Undefined for a file that it takes, and for one in a folder that Onceflow itself fills. */
  refusalOf(path: string): Refusal | undefined {
    const folder = posix.dirname(path);
    if (this.#isInOwnFolder(folder)) return undefined;
    const refusal = this.#refusalOfName(path) ?? (this.#isSidecar(path) ? REFUSALS.sidecar : undefined);
    return refusal ?? this.refusalOfFolder(folder) ?? (this.#isIncluded(path) ? undefined : this.#notIncluded);
  }

  /** Undefined for a folder that it enters, and for one that Onceflow itself fills. */
  refusalOfFolder(folder: string): Refusal | undefined {
    if (folder === "." || this.#isInOwnFolder(folder)) return undefined;
    const refusal = this.#refusalOfName(folder) ?? this.refusalOfFolder(posix.dirname(folder));
    return refusal ?? (this.#settings.subfolders ? undefined : REFUSALS.subfolder);
  }

  #refusalOfName(path: string): Refusal | undefined {
    if (this.#isTemporary(path)) return REFUSALS.temporary;
    return this.#isExcluded(path) ? REFUSALS.excluded : undefined;
  }

  #isInOwnFolder(folder: string): boolean {
    const parent = posix.dirname(folder);
    return parent !== folder && (this.#isOwnFolder(folder) || this.#isInOwnFolder(parent));
  }
}

/** Lets the sources of one folder know of each other's files. `address` is the folder's, and ends with a slash. */
export function sharing(address: string, selection: Selection, context: SourceContext, isSame = isEqual) {
  return {
    covers: (other: string) =>
      isSame(other.slice(0, address.length), address) && selection.covers(other.slice(address.length) || "./"),
    isAnothers: (path: string) => context.otherSources().some((source) => source.covers?.(address + path)),
  };
}

function isEqual(one: string, other: string): boolean {
  return one === other;
}

/** The path of a marker or a checksum file. */
export function sidecarOf(path: string, template: string): string {
  const { dir, base, name } = posix.parse(path);
  return posix.join(
    dir,
    template.replace(/\{(\w+)\}/, (_, part) => (part === "name" ? base : name)),
  );
}

/** A pattern with a slash is for the whole path, and any other for the last name in it. */
function matcherOf(written: string[]): Matcher {
  const patterns = written.map((pattern) =>
    pattern
      .normalize()
      .replaceAll("\\", "/")
      .replace(/^\.?\/|\/$/g, ""),
  );
  const ofPath = patterns.filter((pattern) => pattern.includes("/")).map(compileGlob);
  const ofName = patterns.filter((pattern) => !pattern.includes("/")).map(compileGlob);
  return (path) => {
    // A pattern's star passes over no line break, and a name may hold one.
    const plain = path.normalize().replace(/[\n\r\u2028\u2029]/g, " ");
    const name = posix.basename(plain);
    return ofName.some((matches) => matches(name)) || ofPath.some((matches) => matches(plain));
  };
}

/** In JavaScript's matcher, each star multiplies the time that a near miss can take by the length of the name. */
function compileGlob(glob: string): Matcher {
  const options = { nocase: true, dot: true, nonegate: true };
  if ((glob.match(/\*+|\+\(/g)?.length ?? 0) <= MOST_NATIVE_STARS) return picomatch(glob, options);
  const { source, flags } = picomatch.makeRe(glob, options);
  const meter = new Meter();
  meter.start(Number.POSITIVE_INFINITY);
  const pattern = compilePattern(source, flags, meter);
  return (path) => path === glob || pattern.test(path);
}
