/**
 * A structured log. Fields hold ids, names, counts and causes; never a secret, a URL's query or a part of a payload.
 */
export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}
