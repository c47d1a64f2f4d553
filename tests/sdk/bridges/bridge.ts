// Makes each call that it reads through the generated TypeScript client: see `clients.py`.

import { createInterface } from "node:readline";
import createClient from "openapi-fetch";
import type { paths } from "../../../openapi/clients/typescript/kharman.js";

const api = createClient<paths>({ baseUrl: String(process.argv[2]) });

for await (const line of createInterface({ input: process.stdin })) {
  const { method, path, path_params, query, header, token, body } = JSON.parse(line);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const init = { params: { path: path_params, query, header }, headers, body };
  // The types are gone by now; `clients.py` has the compiler check the answers against them.
  const { data, error } = await api.request(method, path, init as never);
  console.log(JSON.stringify(data ?? error ?? null));
}
