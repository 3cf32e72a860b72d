import * as vscode from "vscode";

import * as commands from "./commands";
import { Decorations } from "./decorations";
import { openExtracted, provideExtractedText } from "./extracted";
import * as incidents from "./incidents";
import { search } from "./search";
import { isAnnotated, Server } from "./server";
import { showStatus } from "./status";
import { withoutLinks } from "./text";
import { type CorrectionItem, type EventItem, listCorrections, listEvents, View } from "./views";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server());
  const decorations = new Decorations();
  const status = vscode.window.createStatusBarItem("eventlens.status", vscode.StatusBarAlignment.Right, 50);
  status.name = "eventlens";
  const events = new View("eventlens.events", () => listEvents(server));
  const table = new View("eventlens.incidents", () => incidents.listIncidents(server));
  const corrections = new View("eventlens.corrections", async () => [
    ...(await listCorrections(server)),
    ...(await incidents.listIncidentCorrections(server)),
  ]);
  const files = vscode.workspace.createFileSystemWatcher("**/eventlens-corrections.toml");

  const draw = (editor: vscode.TextEditor): void => {
    const annotations = server.annotationsOf(editor.document);
    if (annotations && isAnnotated(editor.document)) decorations.draw(editor, annotations);
    else decorations.clear(editor);
  };
  const redraw = (): void => {
    vscode.window.visibleTextEditors.forEach(draw);
    showStatus(status, server);
  };
  const refresh = (): void => {
    redraw();
    events.refresh();
  };
  const showScreens = (): void => {
    vscode.window.visibleTextEditors.forEach((editor) => void server.show(editor.document));
    redraw();
  };

  context.subscriptions.push(
    decorations,
    status,
    events,
    table,
    corrections,
    files,
    server.onIncidents(() => table.refresh()),
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((on) => on(() => corrections.refresh())),
    vscode.workspace.onDidSaveTextDocument(() => corrections.refresh()),
    provideExtractedText(server),
    server.onChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeVisibleTextEditors(showScreens),
    vscode.workspace.onDidOpenTextDocument(showScreens),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => server.show(textEditor.document)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const needsRestart = ["path", "debounce"].some((name) => change.affectsConfiguration(`eventlens.${name}`));
      if (needsRestart) void server.restart();
      else redraw();
    }),
    command("watch", (folder?: unknown) => commands.watch(server, folder)),
    command("unwatch", () => commands.unwatch(server)),
    command("search", () => search(server)),
    command("ask", (item?: EventItem) => commands.ask(server, item)),
    command("export", () => commands.exportEvents(server)),
    command("openExtracted", openExtracted),
    command("restart", () => server.restart()),
    command("correctHere", commands.correctHere),
    command("pick", commands.pick),
    command("acceptEvent", (item: EventItem) => commands.judge(server, "accept", item)),
    command("rejectEvent", (item: EventItem) => commands.judge(server, "reject", item)),
    command("undoCorrection", (item: CorrectionItem) => commands.undo(server, item).then(() => corrections.refresh())),
    command("showEvidence", incidents.showEvidence),
    ...(["merge", "split", "fix", "reject"] as const).map((action) =>
      command(`${action}Incident`, (item: incidents.IncidentItem) =>
        incidents[action](server, item).then(() => corrections.refresh()),
      ),
    ),
    command("undoIncidentCorrection", (item: incidents.IncidentCorrectionItem) =>
      incidents.undo(server, item).then(() => corrections.refresh()),
    ),
  );
  void server.restart();
  redraw();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

function command<T>(name: string, run: (argument: T) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`eventlens.${name}`, async (argument: T) => {
    try {
      await run(argument);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(error instanceof Error ? error.message : String(error)));
    }
  });
}
