// The commands of the palette and the views.

import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";

import type { Annotation, Choices } from "./protocol";
import { isAnnotated, type Server } from "./server";
import { asRange, withoutIcons, withoutLinks } from "./text";
import type { CorrectionItem, EventItem } from "./views";

const FORMATS = [
  { label: "CSV", description: "a spreadsheet, one row an event", format: "csv", extension: ".csv" },
  { label: "HTML", description: "a report to read in a browser", format: "html", extension: ".html" },
  { label: "JSONL", description: "one line a document", format: "jsonl", extension: ".jsonl" },
  { label: "brat", description: "a folder of standoff files", format: "brat", extension: "" },
];

export async function watch(server: Server, chosen?: unknown): Promise<void> {
  const folder = chosen instanceof vscode.Uri ? chosen : await chooseFolder();
  if (!folder) return;
  const { path } = await server.request("eventlens/watch", { path: folder.fsPath });
  const title = withoutLinks(`Indexing ${path}`);
  const state = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, async (bar) => {
    for (;;) {
      const now = (await server.request("eventlens/status", {})).folders.find((known) => known.path === path);
      if (now?.state !== "scanning" && now?.state !== "indexing") return now;
      bar.report({ message: `${now.queue} to go` });
      await setTimeout(500);
    }
  });
  if (state?.problem) throw new Error(state.problem);
  if (!state) return;
  const failed = state.failed > 0 ? ` Files that failed: ${state.failed}; \`eventlens status\` says why.` : "";
  void vscode.window.showInformationMessage(withoutLinks(`Watching ${path}. Events: ${state.events}.${failed}`));
}

async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const open = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => ({ label: withoutIcons(uri.fsPath), uri }));
  const other = { label: "Another folder…", uri: undefined };
  const choice = open.length > 0 ? await vscode.window.showQuickPick([...open, other], { title: "Watch" }) : other;
  if (choice !== other) return choice?.uri;
  return (await vscode.window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true }))?.[0];
}

export async function unwatch(server: Server): Promise<void> {
  const { folders } = await server.request("eventlens/status", {});
  if (folders.length === 0) throw new Error("No folder is watched.");
  const items = folders.map(({ path }) => ({ label: withoutIcons(path), path }));
  const choice = await vscode.window.showQuickPick(items, { title: "Stop watching" });
  if (choice) await server.request("eventlens/unwatch", { path: choice.path });
}

export async function ask(server: Server, item?: Partial<EventItem>): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const [document, event] = [item?.document ?? editor?.document, item?.event ?? (editor && eventAt(server, editor))];
  if (!document || !event) throw new Error("Put the cursor on an event first.");
  const title = `Ask about “${event.text}” (${event.type})`;
  const question = await vscode.window.showInputBox({ title, placeHolder: "Who was blamed?" });
  if (!question?.trim()) return;
  const trigger = { type: event.type, ...triggerOf(document, event) };
  const { answers } = await server.request("eventlens/ask", { question, path: document.uri.toString(), trigger });
  const selections = answers.map((it) => new vscode.Selection(document.positionAt(it.start), document.positionAt(it.end)));
  if (selections.length > 0) (await vscode.window.showTextDocument(document)).selections = selections;
  const said = answers.map(({ text, score }) => `“${text}” (${score.toFixed(2)})`).join(", ");
  void vscode.window.showInformationMessage(withoutLinks(`${question} ${said || "The text does not say."}`));
}

function eventAt(server: Server, { document, selection }: vscode.TextEditor): Annotation | undefined {
  const annotations = server.annotationsOf(document);
  const events = annotations?.version === document.version ? annotations.events : [];
  const isHere = ({ range }: Pick<Annotation, "range">): boolean => asRange(range).contains(selection.active);
  return events.find(isHere) ?? events.find((event) => event.arguments.some(isHere));
}

function triggerOf(document: vscode.TextDocument, event: Annotation): { start: number; end: number } {
  const range = asRange(event.range);
  if (document.getText(range) !== event.text) throw new Error("The text has changed. Choose the event again.");
  return { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
}

export async function exportEvents(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const scopes = [
    ...(document && isAnnotated(document) ? [{ label: "This document", what: { path: document.uri.toString() } }] : []),
    { label: "All watched folders", what: { query: {} } },
  ];
  const scope = await vscode.window.showQuickPick(scopes, { title: "Export the events of" });
  const format = scope && (await vscode.window.showQuickPick(FORMATS, { title: "Export as" }));
  if (!format) return;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const defaultUri = folder && vscode.Uri.joinPath(folder, `events${format.extension}`);
  const output = (await vscode.window.showSaveDialog({ defaultUri, title: "Export to" }))?.fsPath;
  if (!output) return;
  const { events } = await server.request("eventlens/export", { ...scope.what, format: format.format, output });
  void vscode.window.showInformationMessage(withoutLinks(`Wrote ${output}. Events: ${events}.`));
}

/** Quick Fix would do, but VS Code turns it off in a read-only document such as extracted text. */
export async function correctHere(kind?: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    editor.document.uri,
    editor.selection,
    typeof kind === "string" ? `quickfix.eventlens.${kind}` : "quickfix.eventlens",
  );
  if (actions.length === 0) throw new Error("There is nothing here to correct in that way.");
  const choices = actions.map(({ title, command }) => ({ label: withoutIcons(title), command }));
  const command = (choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices))?.command;
  if (command) await vscode.commands.executeCommand(command.command, ...(command.arguments ?? []));
}

export async function judge(server: Server, action: "accept" | "reject", item: EventItem): Promise<void> {
  const trigger = triggerOf(item.document, item.event);
  await server.request("eventlens/correct", { path: item.document.uri.toString(), action, trigger });
}

export async function undo(server: Server, { correction }: CorrectionItem): Promise<void> {
  await server.request("eventlens/undo", { path: correction.path, correction: correction.id });
}

export async function pick({ title, items }: Choices): Promise<void> {
  const choices = items.map(({ command, description }) => ({
    label: withoutIcons(command.title),
    description: withoutIcons(description),
    command,
  }));
  const choice = await vscode.window.showQuickPick(choices, { title, matchOnDescription: true });
  if (choice) await vscode.commands.executeCommand(choice.command.command, ...choice.command.arguments);
}
