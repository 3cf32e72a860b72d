// Searches the watched folders as the user types.

import * as vscode from "vscode";

import type { Hit, Query } from "../../../plugin-api/typescript/eventlens";
import { openHit } from "./extracted";
import type { Server } from "./server";
import { withoutIcons } from "./text";

interface Result extends vscode.QuickPickItem {
  hit?: Hit;
}

export function search(server: Server): void {
  const list = vscode.window.createQuickPick<Result>();
  list.placeholder = "Words, type:attack, place=Kabul, since:2024-03-01 or until:2024-03-31";
  let running = new vscode.CancellationTokenSource();
  const run = async (text: string): Promise<void> => {
    running.cancel();
    const { token } = (running = new vscode.CancellationTokenSource());
    list.busy = true;
    const items = await results(server, text, token).catch((error: Error) => [note(error.message)]);
    if (!token.isCancellationRequested) Object.assign(list, { items, busy: false });
  };
  list.onDidChangeValue(run);
  list.onDidAccept(() => {
    const hit = list.selectedItems[0]?.hit;
    if (hit && !list.busy) void openHit(hit);
  });
  list.onDidHide(() => list.dispose());
  list.show();
  void run("");
}

async function results(server: Server, text: string, token: vscode.CancellationToken): Promise<Result[]> {
  const { hits, undated } = await server.request("eventlens/query", parse(text), token);
  if (undated) return [...hits.map(result), note(`Undated events left out: ${undated}`)];
  if (hits.length > 0) return hits.map(result);
  const { folders } = await server.request("eventlens/status", {}, token);
  return [note(folders.length > 0 ? "No events match." : 'No folder is watched. Run "eventlens: Watch Folder".')];
}

function parse(text: string): Query {
  const query = { words: "", types: [] as string[], roles: [] as { role: string; text: string }[] };
  const days: Query = {};
  for (const [term] of text.matchAll(/(?:[^\s"]|"[^"]*"?)+/g)) {
    const [, type, role, words] = /^(?:type:(.*)|([^=]+)=(.*))$/.exec(term.replaceAll('"', "")) ?? [];
    const [, end, day] = /^(since|until):(.*)$/.exec(term) ?? [];
    if (end === "since" || end === "until") days[end] = day;
    else if (type) query.types.push(type);
    else if (role) query.roles.push({ role, text: words ?? "" });
    else if (type === undefined) query.words += ` ${term}`;
  }
  return { ...query, ...days };
}

function result(hit: Hit): Result {
  return {
    hit,
    label: withoutIcons(`${hit.event.type} “${hit.event.trigger.text}”`),
    description: withoutIcons(`${vscode.workspace.asRelativePath(hit.path)}:${hit.line} ${hit.event.date ?? ""}`),
    detail: withoutIcons(hit.sentence),
    alwaysShow: true,
  };
}

function note(text: string): Result {
  return { label: withoutIcons(text), alwaysShow: true };
}
