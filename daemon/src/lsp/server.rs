//! The life of the connection, and which code answers each method.

use std::sync::Arc;

use eventlens_plugin_api::SaveBuffer;
use serde_json::Value;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::extensions::{self, Annotations, AnnotationsParams, VisibleRanges};
use super::methods::{actions, commands, hints, hover, lenses, navigation, outline, search, tokens};
use super::session::{PATIENCE, Session};
use super::settings::Abilities;

pub struct Handlers(pub Arc<Session>);

impl Handlers {
    pub fn new(editor: Client) -> Self {
        Self(Arc::new(Session::new(editor)))
    }

    pub async fn visible_ranges(&self, params: VisibleRanges) {
        self.0.show(&params.uri, &params.ranges);
    }

    pub async fn annotations(
        &self,
        AnnotationsParams { uri }: AnnotationsParams,
    ) -> Result<Option<Annotations>> {
        self.0.read(&uri, None, |buffer, _| Some(Annotations::new(&uri, buffer, |_| true, usize::MAX))).await
    }

    fn abilities(&self) -> Abilities {
        self.0.state().abilities
    }

    async fn configure(&self, settings: &Value) {
        if let Err(message) = self.0.change(|state| state.settings.update(settings)) {
            self.0.warn(message).await;
        }
    }

    fn wants_diagnostics(&self) -> bool {
        let state = self.0.state();
        state.settings.wants_diagnostics(state.abilities)
    }
}

impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params.capabilities);
        #[expect(deprecated, reason = "some editors give only `rootUri`")]
        let folders = params.workspace_folders.into_iter().flatten().map(|it| it.uri).chain(params.root_uri);
        self.0.change(|state| {
            state.abilities = abilities;
            state.folders = folders.filter_map(|uri| extensions::path_of(&uri)).collect();
        });
        self.configure(&params.initialization_options.unwrap_or_default()).await;
        tokio::spawn(self.0.clone().keep_linked());
        tokio::spawn(self.0.clone().keep_publishing());
        tokio::spawn(self.0.clone().keep_refreshing());
        tokio::spawn(self.0.clone().keep_showing_progress());
        Ok(InitializeResult {
            capabilities: capabilities(abilities),
            server_info: Some(ServerInfo {
                name: "eventlens".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..InitializeResult::default()
        })
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.change(|state| state.is_shut_down = true);
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        let had_diagnostics = self.wants_diagnostics();
        self.configure(&params.settings).await;
        if had_diagnostics != self.wants_diagnostics() {
            let uris = Vec::from_iter(self.0.state().buffers.keys().cloned());
            for uri in uris {
                self.0.editor.publish_diagnostics(uri, Vec::new(), None).await;
            }
            self.0
                .change(|state| state.buffers.values_mut().for_each(|it| it.is_published &= !it.is_answered));
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[WorkspaceFolder]| {
            Vec::from_iter(folders.iter().filter_map(|it| extensions::path_of(&it.uri)))
        };
        let (removed, mut state) = (paths(&params.event.removed), self.0.state());
        state.folders.retain(|folder| !removed.contains(folder));
        state.folders.extend(paths(&params.event.added));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0.edit(params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        if self.0.daemon().await.is_ok() {
            self.0.state().link.tell(SaveBuffer { uri: params.text_document.uri.to_string() });
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.close(&params.text_document.uri);
        if self.wants_diagnostics() {
            self.0.editor.publish_diagnostics(params.text_document.uri, Vec::new(), None).await;
        }
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.0
            .read(&params.text_document.uri, None, |buffer, span| Some(tokens::tokens(buffer, span).into()))
            .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let (uri, range) = (params.text_document.uri, params.range);
        self.0.show(&uri, &[range]);
        self.0.read(&uri, Some(range), |buffer, span| Some(tokens::tokens(buffer, span).into())).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.0.show(&params.text_document.uri, &[params.range]);
        self.0
            .read(&params.text_document.uri, Some(params.range), |buffer, span| {
                Some(hints::hints(buffer, span))
            })
            .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let ((uri, cursor), markdown) =
            (cursor(params.text_document_position_params), self.abilities().shows_markdown);
        self.0.read(&uri, cursor, |buffer, cursor| hover::hover(buffer, cursor, markdown)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.0.read_frames(&params.text_document.uri, lenses::lenses).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let (uri, cursor) = cursor(params.text_document_position_params);
        self.0.read(&uri, cursor, navigation::highlights).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let (uri, cursor) = cursor(params.text_document_position_params);
        self.0.read(&uri, cursor, |buffer, cursor| navigation::definition(&uri, buffer, cursor)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (uri, cursor) = cursor(params.text_document_position);
        search::references(&self.0, &uri, cursor, params.context.include_declaration).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let (uri, nested) = (params.text_document.uri, self.abilities().nests_symbols);
        // An editor cannot be told to ask for these again.
        self.0
            .read_within(PATIENCE, &uri, None, |buffer, _| Some(outline::outline(&uri, buffer, nested)))
            .await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        Ok(Some(search::symbols(&self.0, params.query.trim()).await?.into()))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        actions::actions(&self.0, params).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, params).await.map(Some)
    }
}

fn cursor(params: TextDocumentPositionParams) -> (Uri, Option<Range>) {
    (params.text_document.uri, Some(Range::new(params.position, params.position)))
}

fn capabilities(abilities: Abilities) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: abilities.encoding(),
        text_document_sync: Some(sync.into()),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        semantic_tokens_provider: (!abilities.draws_annotations).then(|| tokens::options().into()),
        inlay_hint_provider: (!abilities.draws_annotations).then_some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        document_highlight_provider: Some(OneOf::Left(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(actions::options().into()),
        execute_command_provider: Some(commands::options()),
        ..ServerCapabilities::default()
    }
}
