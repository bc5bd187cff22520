import type { FastifyRequest, FastifySchemaCompiler } from "fastify";
import { validatorCompiler } from "fastify-type-provider-zod";
import { z } from "zod";
import { Payload } from "../core/payload.ts";
import type { App } from "./app.ts";
import { type BodyLimits, readBody } from "./body.ts";

/**
 * Has `app` read every body as JSON, whatever its label: a flow's HTTP action says JSON or text, depending on how the
 * maker wrote it. Fastify's own parser would round 64-bit numbers.
 */
export function readBodiesAsJson(app: App, limits: BodyLimits): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", async (request: FastifyRequest) => {
    const payload = new Payload(await readBody(request.raw, limits), "application/json");
    await payload.decodeAhead();
    return payload.value;
  });
}

/** A compiled schema validates several times as fast. Compiling waits for its first request, so it slows no start. */
export const compilingValidator: FastifySchemaCompiler<z.ZodType> = (route) => {
  let validate: ReturnType<typeof validatorCompiler> | undefined;
  return (data) => {
    validate ??= validatorCompiler({ ...route, schema: z.compile(route.schema) });
    return validate(data);
  };
};
