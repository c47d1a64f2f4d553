// What a generated client of Kharman lacks: retries, streams that resume, and a runner for bots.

export { Bot, type Choose } from "./bot.js";
export { Changes } from "./changes.js";
export { Refusal } from "./retry.js";
export type * from "./schema.js";
export { Kharman, paged } from "./server.js";
export { type Settings, unwrap } from "./session.js";
export { readWebhook, WebhookVerificationError } from "./webhook.js";
