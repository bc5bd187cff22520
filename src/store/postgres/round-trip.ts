import { hash } from "node:crypto";
import type pg from "pg";

export interface PostgresStatement {
  text: string;
  /** A buffer is sent in binary form. */
  values?: (string | Buffer)[];
}

/** The columns of a row, as text. */
export type TextRow = (string | null)[];

/** Each costs the server some memory. Further statements are planned each time. */
const MAX_PREPARED = 200;

/** The names under which one connection has prepared its statements, by their text. */
export class PreparedStatements {
  readonly names = new Map<string, string>();
  isDisabled = false;

  /** For a connection that cannot keep them, as through a pooler that hands each transaction to another session. */
  disable(): this {
    this.isDisabled = true;
    this.names.clear();
    return this;
  }
}

/**
 * Several statements that are sent at once and run in one transaction, which the driver's own queries cannot do. So
 * the first can make settings for the others that do not outlast them, as a pooler in transaction mode needs.
 */
export class RoundTrip implements pg.Submittable {
  /** The driver calls this one when the query takes too long. */
  callback: (error: Error | null, row?: TextRow) => void;
  readonly #statements: PostgresStatement[];
  readonly #prepared: PreparedStatements;
  readonly #newNames = new Map<string, string>();
  #done = 0;
  #row: TextRow | undefined;

  /** `callback` is given the first row of the last statement. */
  constructor(statements: PostgresStatement[], prepared: PreparedStatements, callback: RoundTrip["callback"]) {
    this.#statements = statements;
    this.#prepared = prepared;
    this.callback = callback;
  }

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    for (const { text, values = [] } of this.#statements) {
      const statement = this.#prepared.names.get(text) ?? this.#prepare(connection, text);
      connection.bind({ statement, values }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleDataRow({ fields }: { fields: TextRow }): void {
    if (this.#done === this.#statements.length - 1) this.#row ??= fields;
  }

  handleCommandComplete(): void {
    this.#done++;
  }

  handleError(error: Error): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    for (const [text, name] of this.#newNames) this.#prepared.names.set(text, name);
    this.callback(null, this.#row);
  }

  #prepare(connection: pg.Connection, text: string): string {
    const { names, isDisabled: areLost } = this.#prepared;
    // Behind a pooler, whatever another client has prepared under this name is the same statement.
    const name = areLost || names.size >= MAX_PREPARED ? "" : `onceflow_${hash("sha1", text)}`;
    if (name !== "") {
      // A round trip that failed may have prepared it all the same.
      connection.close({ type: "S", name }, true);
      this.#newNames.set(text, name);
    }
    connection.parse({ name, text, types: [] }, true);
    return name;
  }
}
