export function json(body, status = 200, headers = {}) {
  return { status, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) };
}

/** The error's message stands for text that may quote the data, so that a test can tell if Onceflow passes it on. */
export function refusal(status, code, headers = {}) {
  return json({ error: { code, message: "words-of-the-service" } }, status, headers);
}
