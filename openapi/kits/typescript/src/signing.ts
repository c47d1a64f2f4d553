// Gives a player's key to the seats that they take, and signs what those seats do.

import canonicalize from "canonicalize";
import { hex } from "./retry.js";
import type { Match, Move, SeatRequest } from "./schema.js";

/** What matters here of a command's body. */
export interface Body {
  seats?: SeatRequest[];
  seat?: number;
  expected_seq?: number;
  move?: Move;
  moves?: Move[];
}

type Key = Parameters<typeof crypto.subtle.sign>[1];

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (it) => it.charCodeAt(0));

export class Signer {
  readonly #key: Key;

  private constructor(
    key: Key,
    readonly publicKey: string,
  ) {
    this.#key = key;
  }

  static async of(pem: string): Promise<Signer> {
    try {
      const der = fromBase64(pem.replace(/-----[^-]+-----/g, ""));
      const key = await crypto.subtle.importKey("pkcs8", der, "Ed25519", true, ["sign"]);
      const { x = "" } = await crypto.subtle.exportKey("jwk", key);
      return new Signer(key, hex(fromBase64(x.replaceAll("-", "+").replaceAll("_", "/"))));
    } catch (cause) {
      const problem = "signingKey must be an Ed25519 private key in PEM, with no password";
      throw new Error(problem, { cause });
    }
  }

  /** For a request that may seat the player. */
  withKey(body: Body): object {
    if (body.seats?.every(({ kind }) => kind !== "me")) return body;
    return { signing_key: this.publicKey, ...body };
  }

  /** For a move, a turn or a resignation that was decided on `seen`. */
  async signed(body: Body, seen: Match): Promise<object> {
    const { seat = seen.seat, move, moves } = body;
    if (!seen.seats.some((it) => it.seat === seat && it.signing_key)) return body;
    const sign = async (purpose: string, moves?: Move[]) => {
      const message = purpose + canonicalize({ head: seen.head, id: seen.id, moves, seat });
      const bytes = new TextEncoder().encode(message);
      return hex(new Uint8Array(await crypto.subtle.sign("Ed25519", this.#key, bytes)));
    };
    const signatures = moves?.map((_, index) => sign("kharman-move-v1", moves.slice(0, index + 1)));
    const proof = signatures
      ? { signatures: await Promise.all(signatures) }
      : { signature: await (move ? sign("kharman-move-v1", [move]) : sign("kharman-resign-v1")) };
    return { expected_seq: seen.seq, ...proof, ...body };
  }
}
