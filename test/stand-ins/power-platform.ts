import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect } from "vitest";
import { clientOf } from "../support/client.ts";

const RUN_ID = "@{workflow()?['run']?['name']}";
const ajv = addFormats(new Ajv({ strict: false }));

/** A stand-in for Power Automate. All that it knows of the service comes from the two files in `folder`. */
export class Platform {
  /** Every operation that has not yet been answered with success. */
  uncalled;
  #definition;
  #operations = new Map();
  #authorization;

  /** `connection` is what the maker typed into the connection's form. */
  constructor(folder, connection) {
    const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
    this.#definition = read("apiDefinition.swagger.json");
    const { connectionParameters } = read("apiProperties.json").properties;
    expect(Object.keys(connection).sort()).toEqual(Object.keys(connectionParameters).sort());

    const [scheme] = Object.values(this.#definition.securityDefinitions);
    const basic = Buffer.from(`${connection.username}:${connection.password}`).toString("base64");
    this.#authorization =
      scheme.type === "basic" ? { authorization: `Basic ${basic}` } : { [scheme.name]: connection.api_key };

    for (const [path, { "x-ms-notification-content": notification, ...methods }] of Object.entries(
      this.#definition.paths,
    )) {
      for (const [method, operation] of Object.entries(methods)) {
        const body = operation.parameters.find((parameter) => parameter.in === "body")?.schema;
        this.#operations.set(operation.operationId, { ...operation, path, method, body, notification });
      }
    }
    this.uncalled = new Set(this.#operations.keys());
  }

  /** What a field's drop-down offers. */
  async choices(id, field) {
    const list = this.#operations.get(id).body.properties[field]["x-ms-dynamic-values"];
    const answer = await this.run(list.operationId);
    return answer[list["value-collection"]].map((item) => item[list["value-path"]]);
  }

  /** Runs an action that is to succeed, and gives its output. */
  async run(id, inputs, options) {
    const reply = await this.attempt(id, inputs, options);
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  }

  /** Defaults are filled in. With `blank`, so is every other optional field, with that value. */
  async attempt(id, inputs = {}, { runId = "run-1", blank } = {}) {
    const operation = this.#operations.get(id);
    const given = { ...inputs };
    const path = operation.path.replace(/\{(\w+)\}/g, (_, name) => {
      expect(operation.parameters).toContainEqual(expect.objectContaining({ name, in: "path" }));
      delete given[name];
      return encodeURIComponent(inputs[name]);
    });
    const fields = Object.entries(operation.body?.properties ?? {});
    expect(fields.map(([name]) => name)).toEqual(expect.arrayContaining(Object.keys(given)));
    for (const [name, field] of fields) {
      given[name] ??= field.default === RUN_ID ? runId : field.default;
      if (operation.body.required.includes(name)) expect(given[name], name).toBeDefined();
      else given[name] ??= blank;
    }

    const headers = { ...this.#authorization, "content-type": this.#definition.consumes[0] };
    const reply = await clientOf(this.#base).call(
      operation.method.toUpperCase(),
      path,
      operation.body && given,
      headers,
    );
    if (reply.status >= 400) return reply;
    const declared = operation.responses[reply.status];
    expect(declared, `${id} declares ${reply.status}`).toBeDefined();
    if (declared.schema?.format === "binary") reply.body = reply.text;
    if (declared.schema) this.#check(declared.schema, reply.body);
    this.uncalled.delete(id);
    return reply;
  }

  /** Switches on a flow that has this trigger and listens at `url`. */
  async switchOn(id, inputs, url) {
    const { body, notification } = this.#operations.get(id);
    const urlField = Object.keys(body.properties).find((name) => body.properties[name]["x-ms-notification-url"]);
    const { status, text, headers } = await this.attempt(id, { ...inputs, [urlField]: url });
    expect(status, text).toBe(201);
    return {
      /** The trigger's outputs, from the call that started a run. */
      outputsOf: (call) => this.#check(notification.schema, JSON.parse(call.text)),
      switchOff: () => this.run(...this.#deletionAt(headers.location)),
    };
  }

  get #base() {
    const { schemes, host, basePath } = this.#definition;
    return `${schemes[0]}://${host}${basePath.replace(/\/$/, "")}`;
  }

  #deletionAt(location) {
    expect(location.slice(0, this.#base.length)).toBe(this.#base);
    for (const [id, { method, path }] of this.#operations) {
      const match = new RegExp(`^${path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(
        location.slice(this.#base.length),
      );
      if (method === "delete" && match) return [id, match.groups];
    }
    throw new Error(`No DELETE operation matches ${location}.`);
  }

  #check(schema, value) {
    expect(ajv.validate(this.#exact(schema), value), ajv.errorsText()).toBe(true);
    return value;
  }

  /** Every field that a maker is offered must come, and none may come that a maker cannot pick. */
  #exact(schema) {
    if (schema.$ref) return this.#exact(this.#definition.definitions[schema.$ref.split("/").at(-1)]);
    if (schema.items) return { ...schema, items: this.#exact(schema.items) };
    if (!schema.properties) return { ...schema, ...(schema["x-nullable"] && { nullable: true }) };
    const properties = Object.fromEntries(
      Object.entries(schema.properties).map(([name, field]) => [name, this.#exact(field)]),
    );
    const nullable = schema["x-nullable"] === true;
    return { ...schema, properties, nullable, required: Object.keys(properties), additionalProperties: false };
  }
}
