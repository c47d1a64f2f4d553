// What a server posts to an app.

import { Webhook } from "standardwebhooks";
import type { ActivityItem } from "./schema.js";

export { WebhookVerificationError } from "standardwebhooks";

/**
 * The item in a request's raw body. It throws `WebhookVerificationError` unless that was signed
 * with `secret` within five minutes.
 */
export function readWebhook(
  secret: string,
  headers: Headers | Record<string, string | string[] | undefined>,
  body: string | Uint8Array,
): ActivityItem {
  const pairs = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const texts = Object.fromEntries(pairs.map(([name, value = ""]) => [name, String(value)]));
  return new Webhook(secret).verify(body, texts) as ActivityItem;
}
