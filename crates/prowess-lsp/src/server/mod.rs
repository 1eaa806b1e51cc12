//! The server's loop. It takes in all that the editor has sent before it builds anything, so a
//! burst of edits costs one build.

mod diagnostics;
mod protocol;
mod requests;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, RequestId, Response};
use prowess::Registry;

use diagnostics::Published;
use protocol::{INFO, pop_up};
use workspace::Workspace;

/// How long the editor must be silent for its burst to have ended.
const PAUSE: Duration = Duration::from_millis(5);
/// How often files are checked for changes that were made outside the editor.
const POLL: Duration = Duration::from_secs(1);

/// Why a server stopped without being shut down.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The editor went away.
    #[error("the editor closed the connection without a `shutdown` request")]
    Abandoned,
    /// The session did not start as the protocol says.
    #[error("this is a language server, for an editor to start: {0}")]
    Protocol(#[from] lsp_server::ProtocolError),
    /// The `initialize` request was malformed.
    #[error("the `initialize` request is wrong: {0}")]
    Initialize(#[from] serde_json::Error),
}

/// [Serves](serve) on this process's standard input and output.
pub fn serve_stdio(paths: &[PathBuf], registry: &Registry) -> Result<(), ServeError> {
    let (connection, threads) = Connection::stdio();
    serve(&connection, paths, registry)?;
    drop(connection);
    // The editor has had its last answer.
    _ = threads.join();
    Ok(())
}

/// Answers one editor until it exits. With no `paths`, the editor's folders are loaded.
pub fn serve(
    connection: &Connection,
    paths: &[PathBuf],
    registry: &Registry,
) -> Result<(), ServeError> {
    let (id, params) = connection.initialize_start()?;
    let mut workspace = Workspace::new(paths, serde_json::from_value(params)?, registry);
    connection.initialize_finish(id, protocol::announcement())?;
    let send = |message: Message| connection.sender.send(message).or(Err(ServeError::Abandoned));
    let (mut published, mut is_shut_down, mut wait) = (Published::default(), false, PAUSE);
    loop {
        let first = connection.receiver.recv_timeout(wait);
        if first.as_ref().is_err_and(|error| error.is_disconnected()) {
            return is_shut_down.then_some(()).ok_or(ServeError::Abandoned);
        }
        let rest = std::iter::from_fn(|| connection.receiver.recv_timeout(PAUSE).ok());
        let burst = Vec::from_iter(first.into_iter().chain(rest));
        let cancelled = Vec::from_iter(burst.iter().filter_map(cancelled_by));
        workspace.look_at_disk();
        for message in burst {
            match message {
                Message::Notification(Notification { method, .. }) if method == "exit" => {
                    return is_shut_down.then_some(()).ok_or(ServeError::Abandoned);
                }
                Message::Notification(notification) => workspace.notify(notification),
                Message::Request(request) => {
                    let mut note = None;
                    let refuse = |code, why: &str| {
                        Response::new_err(request.id.clone(), code as i32, why.into())
                    };
                    send(Message::Response(if is_shut_down {
                        refuse(ErrorCode::InvalidRequest, "the server has been shut down")
                    } else if request.method == "shutdown" {
                        is_shut_down = true;
                        Response::new_ok(request.id, ())
                    } else if cancelled.contains(&request.id) {
                        refuse(ErrorCode::RequestCanceled, "the request was cancelled")
                    } else {
                        requests::answer(&mut workspace, request, &mut note)
                    }))?;
                    note.into_iter().try_for_each(|text| send(pop_up(INFO, &text).into()))?;
                }
                Message::Response(_) => {}
            }
        }
        if !is_shut_down {
            published.update(&mut workspace).into_iter().try_for_each(|it| send(it.into()))?;
        }
        wait = POLL;
    }
}

fn cancelled_by(message: &Message) -> Option<RequestId> {
    match message {
        Message::Notification(Notification { method, params }) if method == "$/cancelRequest" => {
            serde_json::from_value(params.get("id")?.clone()).ok()
        }
        _ => None,
    }
}
