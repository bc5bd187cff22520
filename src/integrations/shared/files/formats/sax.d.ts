// The package has no types. These are the parts that are used.
declare module "sax" {
  interface Parser {
    onopentag(): void;
    onclosetag(): void;
    onerror(): void;
    resume(): void;
    write(text: string): void;
  }

  export function parser(isStrict: boolean, options: { lowercase: boolean; noscript: boolean }): Parser;
}
