// Runs `eventlens lsp`, and keeps the newest annotations of each document.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, type StaticFeature } from "vscode-languageclient/node";

import type { Requests } from "../../../plugin-api/typescript/eventlens";
import { SCHEME } from "./extracted";
import type { Annotations } from "./protocol";
import { withoutLinks } from "./text";

const SELECTOR = [
  ...["file", "untitled"].flatMap((scheme) => ["plaintext", "markdown"].map((language) => ({ scheme, language }))),
  { scheme: SCHEME },
];

const ABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { eventlens: { annotations: true, pick: true, extractedText: true } };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** The package that `cargo xtask dist` builds has the programs beside this script. */
function usualProgram(): string {
  const carried = join(__dirname, "bin", process.platform === "win32" ? "eventlens.exe" : "eventlens");
  return existsSync(carried) ? carried : "eventlens";
}

export function isAnnotated(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export class Server {
  private readonly output = vscode.window.createOutputChannel("eventlens", { log: true });
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument | undefined>();
  private readonly incidentsChanged = new vscode.EventEmitter<void>();
  private subscription: Promise<unknown> | undefined;
  private readonly newest = new WeakMap<vscode.TextDocument, Annotations>();
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  /** With no document, the server itself has started or failed. */
  readonly onChange = this.changed.event;
  /** Also fires when the daemon has gone, and with it the subscription. */
  readonly onIncidents = this.incidentsChanged.event;
  /** Why the server is not running. */
  failure: string | undefined;

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
    this.changed.fire(undefined);
    vscode.window.visibleTextEditors.forEach((editor) => void this.show(editor.document));
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch(() => undefined);
  }

  /** Those near the screen. They may be for an older version of the text. */
  annotationsOf(document: vscode.TextDocument): Annotations | undefined {
    return this.newest.get(document);
  }

  /** Null if the text changes before they are known. */
  async allAnnotationsOf(document: vscode.TextDocument): Promise<Annotations | null> {
    const params = { uri: document.uri.toString() };
    const answer = (await this.client)?.sendRequest<Annotations | null>("eventlens/annotations", params);
    return (await answer?.catch(() => null)) ?? null;
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M]["result"]> {
    const client = await this.client;
    if (!client) throw new Error(this.failure);
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  /** Has `onIncidents` fire from now on. */
  async followIncidents(): Promise<void> {
    await (this.subscription ??= this.request("eventlens/subscribeIncidents", {}).catch((error: unknown) => {
      this.subscription = undefined;
      throw error;
    }));
  }

  /** Says what is on screen, which the server then annotates first. */
  async show(document: vscode.TextDocument): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning() || !isAnnotated(document)) return;
    const ranges = vscode.window.visibleTextEditors
      .filter((editor) => editor.document === document)
      .flatMap((editor) => editor.visibleRanges.map((range) => client.code2ProtocolConverter.asRange(range)));
    await client.sendNotification("eventlens/visibleRanges", { uri: document.uri.toString(), ranges });
  }

  private async start(): Promise<LanguageClient | undefined> {
    const settings = vscode.workspace.getConfiguration("eventlens");
    // VS Code itself leaves out the setting of a workspace that is not trusted.
    const command = settings.get<string>("path")?.replace(/^~(?=[/\\])/, homedir()) || usualProgram();
    // Windows looks for a program in the working folder first, so that must not be the workspace.
    const options = { cwd: homedir() };
    const client = new LanguageClient(
      "eventlens",
      { command, args: ["lsp"], options },
      {
        documentSelector: SELECTOR,
        initializationOptions: { debounce: settings.get<number>("debounce") },
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.registerFeature(ABILITIES);
    client.onNotification("eventlens/annotations", (annotations: Annotations) => this.receive(annotations));
    client.onNotification("eventlens/incidentsChanged", () => this.incidentsChanged.fire());
    client.onNotification("eventlens/disconnected", () => this.loseSubscription());
    client.onDidChangeState(() => this.loseSubscription());
    try {
      // The client's own message for a missing program names neither the cause nor the way out.
      await promisify(execFile)(command, ["--version"], options);
      await client.start();
      this.failure = undefined;
      return client;
    } catch {
      this.failure = `Cannot run "${command}". Install eventlens, or give its path in the setting eventlens.path.`;
      void vscode.window.showErrorMessage(withoutLinks(this.failure));
      return undefined;
    }
  }

  private loseSubscription(): void {
    this.subscription = undefined;
    this.incidentsChanged.fire();
  }

  private receive(annotations: Annotations): void {
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === annotations.uri);
    if (document?.version === annotations.version) {
      this.newest.set(document, annotations);
      this.changed.fire(document);
    }
  }
}
