// The side bar: the frames and events of the active document, and the workspace's corrections.

import * as vscode from "vscode";

import type { Correction } from "../../../plugin-api/typescript/eventlens";
import { uriOf } from "./extracted";
import type { Annotation, Argument, Mark } from "./protocol";
import { isAnnotated, type Server } from "./server";
import { asRange, oneLine } from "./text";

/** Milliseconds that a view lets changes gather before it shows them. */
const PAUSE = 300;
/** With more events than this, their arguments start folded. */
const MOST_UNFOLDED = 200;

export class Item extends vscode.TreeItem {
  children: Item[] = [];
}

export class EventItem extends Item {
  override contextValue = "eventlens.event";

  constructor(
    readonly document: vscode.TextDocument,
    readonly event: Annotation,
  ) {
    super(event.label);
  }
}

export class CorrectionItem extends Item {
  constructor(readonly correction: Correction) {
    super(correction.words);
  }
}

export class View implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly view: vscode.TreeView<Item>;
  private timer: NodeJS.Timeout | undefined;
  private items: Item[] = [];
  private round = 0;

  readonly onDidChangeTreeData = this.changed.event;

  /** `list` gives nothing where the view is to stay as it is. */
  constructor(
    id: string,
    private readonly list: () => Promise<Item[] | undefined>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    this.view.onDidChangeVisibility(() => this.refresh());
  }

  refresh(): void {
    if (this.view.visible) this.timer ??= setTimeout(() => void this.load(), PAUSE);
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getChildren(parent?: Item): Item[] {
    return parent?.children ?? this.items;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
  }

  private async load(): Promise<void> {
    this.timer = undefined;
    const round = ++this.round;
    const outcome = await this.list().catch((error: Error) => error);
    if (round !== this.round || !outcome) return;
    this.view.message = outcome instanceof Error ? outcome.message : undefined;
    this.items = outcome instanceof Error ? [] : outcome;
    this.changed.fire(undefined);
  }
}

export async function listEvents(server: Server): Promise<Item[] | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !isAnnotated(document)) return [];
  const annotations = await server.allAnnotationsOf(document);
  if (!annotations) return undefined;
  const { events, frames } = annotations;
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const withRoles = (item: Item, mark: Mark, roles: Argument[], icon: string): Item => {
    item.children = roles.map((argument) => describe(new Item(argument.role), document, argument));
    item.children.forEach((child) => (child.iconPath = new vscode.ThemeIcon("blank")));
    item.collapsibleState = item.children.length === 0 ? None : events.length > MOST_UNFOLDED ? Collapsed : Expanded;
    item.iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor("eventlens.trigger.foreground"));
    return describe(item, document, mark);
  };
  return [
    ...frames.map((frame) => {
      const item = withRoles(new Item("frame"), { ...frame, text: frame.label }, frame.roles, "symbol-structure");
      item.collapsibleState = frame.roles.length === 0 ? None : Collapsed;
      return item;
    }),
    ...events.map((event) => withRoles(new EventItem(document, event), event, event.arguments, "symbol-event")),
  ];
}

function describe(item: Item, document: vscode.TextDocument, { text, score, range }: Mark): Item {
  item.description = oneLine(text);
  item.tooltip = `${item.description} (${score.toFixed(2)})`;
  item.command = { title: "Show", command: "vscode.open", arguments: [document.uri, { selection: asRange(range) }] };
  return item;
}

export async function listCorrections(server: Server): Promise<Item[]> {
  const active = vscode.window.activeTextEditor?.document;
  const open = active && isAnnotated(active) ? [active.uri.toString()] : [];
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const corrections = new Map<string, Correction>();
  // The document comes last, since its text may not be saved.
  for (const path of [...folders, ...open]) {
    const listed = await server.request("eventlens/corrections", { path });
    listed.corrections.forEach((correction) => corrections.set(correction.id, correction));
  }
  return [...corrections.values()].reverse().map(correctionItem);
}

function correctionItem(correction: Correction): Item {
  const { action, type, path, document, sentence, trigger, lost_arguments } = correction;
  const item = new CorrectionItem(correction);
  const gone = trigger ? lost_arguments : [correction.words];
  item.description = `${action.replace("-", " ")} ${type}, ${vscode.workspace.asRelativePath(path)}`;
  item.tooltip = gone.length > 0 ? `${sentence}\nNo longer in the text: ${gone.join(", ")}` : sentence;
  item.iconPath = new vscode.ThemeIcon(gone.length > 0 ? "warning" : action === "reject" ? "close" : "check");
  item.command = { title: "Open", command: "vscode.open", arguments: [uriOf(path, document)] };
  item.contextValue = "eventlens.correction";
  return item;
}
