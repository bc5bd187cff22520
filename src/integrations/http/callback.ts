import { type Call, withHeaders } from "./call.ts";
import { CALLBACK_HEADER } from "./headers.ts";

/** Tells the flow where to report. The URL ends in its token, which a reply may echo without the rest. */
export function withCallback(call: Call, url: string): Call {
  const token = url.replace(/.*[/=]/, "");
  return withHeaders(call, { [CALLBACK_HEADER]: url }, [url, token]);
}
