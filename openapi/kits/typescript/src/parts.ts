// A body that is read as it comes.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Watchdog } from "./retry.js";

/** Whole lines or frames. If the body is cut short they just end, and `failure` says why. */
export class Parts {
  failure: unknown;
  readonly isEmpty: boolean;

  constructor(
    private readonly response: Response,
    private readonly watchdog: Watchdog,
  ) {
    this.isEmpty = response.status === 204;
  }

  async *lines(): AsyncGenerator<string, void> {
    let rest = "";
    for await (const text of this.#texts()) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
    if (rest) this.failure ??= new Error("the answer ended within a line");
  }

  async *frames(): AsyncGenerator<EventSourceMessage, void> {
    const frames: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (frame) => frames.push(frame) });
    for await (const text of this.#texts()) {
      parser.feed(text);
      yield* frames.splice(0);
    }
  }

  async *#texts(): AsyncGenerator<string, void> {
    const reader = this.response.body?.pipeThrough(new TextDecoderStream()).getReader();
    try {
      while (reader) {
        const { done, value } = await this.watchdog.guard(reader.read());
        if (done) return;
        yield value;
      }
    } catch (failure) {
      this.failure = failure;
    } finally {
      await reader?.cancel().catch(() => {});
    }
  }
}
