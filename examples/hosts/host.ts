// Watches a folder through the user's shared daemon, and prints its deaths and each later change.
//
//   npm install vscode-jsonrpc
//   npx tsc --project examples/hosts && node target/hosts/host.js ~/reports

import { execFileSync } from "node:child_process";
import { connect } from "node:net";
import { resolve } from "node:path";
import { SocketMessageReader, SocketMessageWriter, createMessageConnection } from "vscode-jsonrpc/node";
import type { Changed, Requests } from "../../plugin-api/typescript/eventlens";

const socket = connect(execFileSync(process.env.EVENTLENS ?? "eventlens", ["start"], { encoding: "utf8" }).trim());
const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));

function call<M extends keyof Requests>(method: M, params: Requests[M]["params"]): Promise<Requests[M]["result"]> {
  return connection.sendRequest(method, params);
}

async function printDeaths({ path, id }: { path: string; id: string }): Promise<void> {
  const { text, events } = await call("eventlens/document", { path, id, with_text: true });
  for (const { trigger } of events.filter((event) => event.type === "life.die")) {
    console.log(`${id}: ${text?.slice(trigger.start, trigger.end)}`);
  }
}

async function main(folder: string): Promise<void> {
  connection.onNotification("eventlens/changed", (change: Changed) => {
    if (change.kind === "indexed") printDeaths(change).catch(console.error);
    else console.log(`${change.id}: ${change.kind}`);
  });
  connection.listen();
  // JavaScript's strings count UTF-16 units.
  await call("eventlens/hello", { protocol: 1, offsets: "utf-16" });
  await call("eventlens/subscribe", {});
  const { path } = await call("eventlens/watch", { path: resolve(folder) });
  const { hits } = await call("eventlens/query", { types: ["life.die"], paths: [path] });
  for (const hit of hits) console.log(`${hit.id}: ${hit.event.trigger.text}`);
}

void main(process.argv[2] ?? ".");
