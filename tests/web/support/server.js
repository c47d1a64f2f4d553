// The real binary on a free port with a fresh database, and a plain client for setting scenes.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const ROOT = join(import.meta.dirname, '../../..');
export const BINARY = process.env.KHARMAN_BIN ?? join(ROOT, 'target/debug/kharman');
export const OPERATOR = { token: randomBytes(32).toString('hex') };

/** It is on the cluster of `tests/postgres run` if there is one, and else in a file. */
function freshDatabase(folder) {
  const cluster = process.env.KHARMAN_TEST_POSTGRES;
  if (!cluster) return `sqlite://${folder}/k.db`;
  const name = `web_${randomBytes(8).toString('hex')}`;
  execFileSync('psql', [cluster, '--command', `CREATE DATABASE ${name}`]);
  return new URL(name, cluster).href;
}

export class Server {
  url = 'http://127.0.0.1:0';
  #folder = mkdtempSync(join(tmpdir(), 'kharman-web-'));
  #database = freshDatabase(this.#folder);
  #process;

  /** A second start keeps the address and the database. */
  async start() {
    const flags = ['--listen', new URL(this.url).host, '--database-url', this.#database, '--rate-limit', '0'];
    const env = { ...process.env, KHARMAN_OPERATOR_TOKEN: OPERATOR.token };
    const child = spawn(BINARY, flags, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#process = child;
    process.once('exit', () => child.kill('SIGKILL'));
    await once(child, 'spawn');
    for await (const line of createInterface(child.stdout)) {
      const url = /serving on (\S+)/.exec(line)?.[1];
      if (url) {
        this.url = url;
        child.stdout.resume();
        return;
      }
    }
    assert.fail(`${BINARY} ended without serving`);
  }

  async crash() {
    if (this.#process.kill('SIGKILL')) await once(this.#process, 'exit');
  }

  async stop() {
    await this.crash();
    rmSync(this.#folder, { recursive: true });
  }

  async call(player, method, path, body) {
    const headers = {
      'Content-Type': 'application/json',
      ...(player && { Authorization: `Bearer ${player.token}` }),
    };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    const answer = response.status === 204 ? undefined : await response.json();
    assert.ok(response.ok, `${method} ${path}: ${answer?.detail}`);
    return answer;
  }

  register(name) {
    return this.call(undefined, 'POST', '/v1/players', { name });
  }

  pair() {
    return Promise.all([this.register('Shirin'), this.register('Kaveh')]);
  }

  create(player, terms) {
    return this.call(player, 'POST', '/v1/matches', { game: 'orchard', ...terms });
  }

  /** `verb` is `join`, `resign` or the like. */
  act(player, id, verb, body = {}) {
    return this.call(player, 'POST', `/v1/matches/${id}/${verb}`, body);
  }

  /** A match between easy bots, once it is over. */
  async botMatch(player, game, count, terms = {}) {
    const seats = Array(count).fill({ kind: 'bot', level: 'easy' });
    let match = await this.create(player, { game, seats, ...terms });
    while (!match.result) match = await this.read(player, match.id, `?after=${match.seq}&wait=30`);
    return match;
  }

  /** A rated match of Orchard that the loser resigns. */
  async ratedWin(winner, loser) {
    const { id } = await this.create(winner, { rated: true, seats: [{ kind: 'me' }, { kind: 'open' }] });
    await this.act(loser, id, 'join');
    return this.act(loser, id, 'resign');
  }

  /** A round robin of Orchard with one table a pair, started. */
  async league(host, entrants, terms = {}) {
    const usual = { name: 'Cup', game: 'orchard', format: 'round_robin', legs: 1, join_within: 600 };
    const path = `/v1/tournaments/${(await this.call(host, 'POST', '/v1/tournaments', { ...usual, ...terms })).id}`;
    for (const entrant of entrants) await this.call(entrant, 'POST', `${path}/join`);
    let tournament = await this.call(host, 'POST', `${path}/start`);
    while (!tournament.rounds.length)
      tournament = await this.call(host, 'GET', `${path}?after=${tournament.seq}&wait=30`);
    return { ...tournament, path };
  }

  read(player, id, query = '') {
    return this.call(player, 'GET', `/v1/matches/${id}${query}`);
  }

  move(player, id, seat, move) {
    return this.call(player, 'POST', `/v1/matches/${id}/moves`, { seat, move });
  }

  /** A recorded game after its first `played` moves. `players` has one player for each seat. */
  async stage({ game, seed, options, steps }, players, played = 0, terms = {}) {
    const [host] = players;
    const seats = players.map((it) => (it === host ? { kind: 'me' } : { kind: 'invited', player: it.id }));
    const recorded = { game, seed, options, rules_version: 1, visibility: 'public' };
    let match = await this.call(host, 'POST', '/v1/matches', { ...recorded, seats, ...terms });
    for (const guest of players.filter((it) => it !== host)) {
      match = await this.call(guest, 'POST', `/v1/matches/${match.id}/join`, {});
    }
    for (const { seat, move } of steps.slice(0, played))
      match = await this.move(players[seat], match.id, seat, move);
    return match;
  }
}
