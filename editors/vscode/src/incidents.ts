// The side bar's incident table: a row for each thing that happened, with the sentences that it rests on.

import * as vscode from "vscode";

import type {
  Evidence,
  Incident,
  IncidentCorrection,
  IncidentField,
} from "../../../plugin-api/typescript/eventlens";
import { uriOf } from "./extracted";
import type { Server } from "./server";
import { oneLine, withoutIcons } from "./text";
import { Item } from "./views";

const MOST_ROWS = 500;
const TOLLS = ["dead", "injured", "missing"] as const;
const FIELDS: IncidentField[] = ["date", "place", "type", ...TOLLS, "actors"];

export class IncidentItem extends Item {
  constructor(readonly incident: Incident) {
    super(titleOf(incident), vscode.TreeItemCollapsibleState.Collapsed);
  }
}

export class IncidentCorrectionItem extends Item {
  constructor(readonly correction: IncidentCorrection) {
    super(`${correction.action} incident`);
  }
}

function titleOf({ type, place }: Incident): string {
  return oneLine(type.replaceAll("_", " ") + (place ? `, ${place}` : ""));
}

function valueOf(incident: Incident, field: IncidentField): string {
  const value = incident[field];
  if (Array.isArray(value)) return value.join(" | ");
  const isBound = incident.at_least.some((harm) => harm === field);
  return `${isBound ? "at least " : ""}${value ?? ""}`;
}

function factsOf(incident: Incident): string {
  const tolls = TOLLS.filter((toll) => valueOf(incident, toll)).map((toll) => `${valueOf(incident, toll)} ${toll}`);
  const sources = incident.independent_sources;
  return [incident.date ?? "undated", ...tolls, `${sources} source${sources === 1 ? "" : "s"}`].join(", ");
}

export async function listIncidents(server: Server): Promise<Item[]> {
  await server.followIncidents();
  const { incidents, count } = await server.request("eventlens/incidents", { limit: MOST_ROWS });
  const rest = count > incidents.length ? [new Item(`${count - incidents.length} more: run eventlens incidents`)] : [];
  const byId = new Map(incidents.map((incident) => [incident.id, incident]));
  return [...incidents.map((incident) => incidentItem(incident, byId)), ...rest];
}

function incidentItem(incident: Incident, byId: Map<string, Incident>): Item {
  const item = new IncidentItem(incident);
  // So that a row stays unfolded when the table changes.
  item.id = incident.id;
  item.description = factsOf(incident);
  item.iconPath = new vscode.ThemeIcon(incident.may_be_same.length > 0 ? "question" : "pulse");
  item.contextValue = "eventlens.incident";
  const doubts = incident.may_be_same.map((id) => {
    const other = byId.get(id);
    return Object.assign(new Item("may be the same as"), { description: other ? `${titleOf(other)}, ${factsOf(other)}` : id });
  });
  item.children = [...FIELDS.flatMap((field) => fieldItem(incident, field) ?? []), ...doubts];
  return item;
}

function fieldItem(incident: Incident, field: IncidentField): Item | undefined {
  const cited = incident.evidence.filter((evidence) => evidence.field === field);
  const value = valueOf(incident, field) || (field === "date" ? incident.time : "");
  if (!value) return undefined;
  const { None, Collapsed } = vscode.TreeItemCollapsibleState;
  const item = new Item(`${field}: ${oneLine(value)}`, cited.length > 0 ? Collapsed : None);
  const range = TOLLS.filter((toll) => toll === field).map((toll) => incident[`${toll}_range`])[0];
  const differs = range && range[0] !== range[1] ? `reports say ${range.join(" to ")}` : "";
  item.description = incident.fixed.includes(field) ? "fixed by you" : differs;
  item.children = cited.map((evidence) => {
    const child = new Item(oneLine(evidence.text));
    child.description = oneLine(vscode.workspace.asRelativePath(evidence.source));
    child.tooltip = evidence.sentence;
    child.command = { title: "Show", command: "eventlens.showEvidence", arguments: [evidence] };
    return child;
  });
  return item;
}

export async function listIncidentCorrections(server: Server): Promise<Item[]> {
  const { corrections } = await server.request("eventlens/incidentCorrections", {});
  return corrections.reverse().map((correction) => {
    const item = new IncidentCorrectionItem(correction);
    const values = correction.values.map(({ field, value }) => `${field}=${value}`);
    item.description = oneLine([...values, ...correction.sources].join(", "));
    item.tooltip = correction.sentence;
    item.iconPath = new vscode.ThemeIcon("pulse");
    item.contextValue = "eventlens.incidentCorrection";
    return item;
  });
}

export async function showEvidence({ path, source, line, text, sentence }: Evidence): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(path, source));
  const whole = document.getText();
  // A record's line is the one in its collection.
  const lineStart = source === path ? document.offsetAt(new vscode.Position(line - 1, 0)) : 0;
  const found = whole.indexOf(text, Math.max(lineStart, whole.indexOf(sentence, lineStart)));
  const [start, end] = found < 0 ? [lineStart, lineStart] : [found, found + text.length];
  const selection = new vscode.Range(document.positionAt(start), document.positionAt(end));
  await vscode.window.showTextDocument(document, { selection });
}

export async function merge(server: Server, { incident }: IncidentItem): Promise<void> {
  const { incidents } = await server.request("eventlens/incidents", { limit: MOST_ROWS });
  const isLikely = (other: Incident): number => Number(incident.may_be_same.includes(other.id));
  const others = incidents.filter(({ id }) => id !== incident.id).sort((a, b) => isLikely(b) - isLikely(a));
  const items = others.map((it) => ({ label: withoutIcons(titleOf(it)), description: factsOf(it), id: it.id }));
  const choice = await vscode.window.showQuickPick(items, { title: "The same incident as", matchOnDescription: true });
  if (choice) await server.request("eventlens/correctIncidents", { action: "merge", targets: [incident.id, choice.id] });
}

export async function split(server: Server, { incident }: IncidentItem): Promise<void> {
  const reports = incident.evidence.filter(({ field }) => field === "type");
  if (reports.length < 2) throw new Error("This incident rests on one report.");
  const items = reports.map(({ source, sentence, report }) => ({
    label: withoutIcons(vscode.workspace.asRelativePath(source)),
    detail: withoutIcons(sentence),
    report,
  }));
  const chosen = await vscode.window.showQuickPick(items, { title: "Reports of another incident", canPickMany: true });
  const targets = chosen?.map(({ report }) => report) ?? [];
  if (targets.length > 0) await server.request("eventlens/correctIncidents", { action: "split", targets });
}

export async function fix(server: Server, { incident }: IncidentItem): Promise<void> {
  const items = FIELDS.map((label) => ({ label, description: withoutIcons(valueOf(incident, label)) }));
  const field = (await vscode.window.showQuickPick(items, { title: "Fix" }))?.label;
  if (!field) return;
  const options = { title: `Fix ${field}`, value: valueOf(incident, field), prompt: "Leave it empty for unknown." };
  const value = await vscode.window.showInputBox(options);
  if (value === undefined) return;
  await server.request("eventlens/correctIncidents", { action: "fix", targets: [incident.id], values: [{ field, value }] });
}

export async function reject(server: Server, { incident }: IncidentItem): Promise<void> {
  await server.request("eventlens/correctIncidents", { action: "reject", targets: [incident.id] });
}

export async function undo(server: Server, { correction }: IncidentCorrectionItem): Promise<void> {
  await server.request("eventlens/undoIncidentCorrection", { correction: correction.id });
}
