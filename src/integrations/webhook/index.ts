import type { SourceType } from "../../core/source.ts";
import { dataverseFormat } from "../dataverse/source/hook/index.ts";
import type { RequestCredentials, SampleRequest } from "./auth/auth.ts";
import { createAuth } from "./auth/index.ts";
import { createHook } from "./hook.ts";
import { probeHook } from "./probe.ts";
import { type WebhookSettings, webhookSettings } from "./settings.ts";

export const webhook: SourceType<typeof webhookSettings> = {
  settings: webhookSettings,
  create(settings, context) {
    const format = settings.format && dataverseFormat(settings.dataverse, context);
    const { probe, ...behind } = format?.behind ?? {};
    return {
      ...behind,
      hook: createHook(settings, context, format),
      probe: async (signal) => [
        ...((await probe?.(signal)) ?? []),
        ...(await probeHook(settings.auth, context, signal)),
      ],
    };
  },
};

/**
 * What to add to a request so that the source accepts the sample. Its id travels in the scheme's own header if there
 * is one. Throws the problem `cannot-sign` for a source that takes tokens issued elsewhere.
 */
export function signSample(settings: WebhookSettings, sample: SampleRequest): RequestCredentials {
  return createAuth(settings.auth).sign(sample);
}
