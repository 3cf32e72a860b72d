// The status item: how many events the active document has, or why it has none.

import * as vscode from "vscode";

import { isAnnotated, type Server } from "./server";

export function showStatus(item: vscode.StatusBarItem, server: Server): void {
  const document = vscode.window.activeTextEditor?.document;
  const isShown = document !== undefined && isAnnotated(document);
  void vscode.commands.executeCommand("setContext", "eventlens.isAnnotated", isShown);
  if (!isShown) return item.hide();

  const annotations = server.annotationsOf(document);
  const problem = server.failure ?? annotations?.error;
  const count = annotations?.total === 1 ? "1 event" : `${annotations?.total ?? 0} events`;
  if (problem) item.text = "$(warning) eventlens";
  else if (annotations) item.text = `$(${annotations.complete ? "symbol-event" : "sync~spin"}) ${count}`;
  else item.text = "$(sync~spin) eventlens";
  item.tooltip = problem ?? "eventlens: list the events";
  item.command = server.failure
    ? { title: "Settings", command: "workbench.action.openSettings", arguments: ["eventlens.path"] }
    : "eventlens.events.focus";
  item.show();
}
