//! JSON-RPC to the engine's process.

use std::collections::HashMap;
use std::env;
use std::io::{BufRead, BufReader, Read, Write};
use std::marker::PhantomData;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::caller::Caller;
use crate::wire::{self, Kind};
use crate::{Result, TuiTestError};

const INSTALL_INSTRUCTIONS: &str = "build it with `make install` in a checkout of tui-test, or unpack a release archive; \
    then put it on the PATH, or set TUI_TEST_BIN to it";

// While a call is pending, the engine is pinged. After this many consecutive unanswered pings it is killed as hung.
const PING_INTERVAL: Duration = Duration::from_secs(1);
const MAX_UNANSWERED_PINGS: u64 = 5;

/// An operation with argument type `A` and result type `R`.
pub struct Op<A, R> {
    name: &'static str,
    spawns: bool,
    types: PhantomData<fn(A) -> R>,
}

impl<A, R> Op<A, R> {
    pub(crate) const fn new(name: &'static str, spawns: bool) -> Self {
        Self { name, spawns, types: PhantomData }
    }
}

#[derive(Serialize)]
struct Request<'a, A> {
    jsonrpc: &'static str,
    id: u64,
    method: &'static str,
    params: Params<'a, A>,
}

#[derive(Serialize)]
struct Params<'a, A> {
    session: &'a str,
    caller: Caller,
    #[serde(flatten)]
    args: &'a A,
}

#[derive(Deserialize)]
struct Reply {
    id: u64,
    result: Option<Box<RawValue>>,
    error: Option<RpcError>,
    attachment: Option<Attachment>,
}

/// A member of the result whose text follows the reply as raw bytes.
#[derive(Deserialize)]
struct Attachment {
    key: String,
    size: usize,
    #[serde(skip)]
    data: Vec<u8>,
}

#[derive(Deserialize)]
struct RpcError {
    message: String,
    /// Decoded by the calling thread, because a reply that fails to decode in the reading thread is lost.
    data: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct ResultWarning {
    warning: String,
}

/// One calling thread at a time reads replies, which avoids a thread switch for each reply.
pub(crate) struct Connection {
    child: Mutex<Child>,
    requests: Mutex<ChildStdin>,
    reply_queue: Mutex<ReplyQueue>,
    reply_received: Condvar,
    pending_call_count: AtomicU64,
    unanswered_ping_count: AtomicU64,
}

struct ReplyQueue {
    idle_reader: Option<BufReader<ChildStdout>>,
    replies: HashMap<u64, Reply>,
    ended: bool,
}

/// Ignores poisoning, so that a panic in one test does not fail the others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn next_id() -> u64 {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn null_as_empty<'de, D, T>(deserializer: D) -> std::result::Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Default + Deserialize<'de>,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Connection {
    /// The connection of this process, which is started again if the engine has exited.
    pub(crate) fn shared() -> Result<Arc<Self>> {
        static SHARED: Mutex<Option<Arc<Connection>>> = Mutex::new(None);
        let mut shared = lock(&SHARED);
        match &*shared {
            Some(connection) if !lock(&connection.reply_queue).ended => Ok(connection.clone()),
            _ => Ok(shared.insert(Self::start()?).clone()),
        }
    }

    fn start() -> Result<Arc<Self>> {
        let binary = env::var_os("TUI_TEST_BIN").filter(|path| !path.is_empty()).unwrap_or("tui-test".into());
        let startup_error = |cause: &dyn std::fmt::Display| {
            TuiTestError::new(Kind::Daemon, format!("cannot use {}: {cause}; {INSTALL_INSTRUCTIONS}", binary.display()))
        };
        let mut child = Command::new(&binary)
            .args(["serve", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| startup_error(&error))?;
        let connection = Arc::new(Self {
            requests: Mutex::new(child.stdin.take().expect("it is piped")),
            reply_queue: Mutex::new(ReplyQueue {
                idle_reader: child.stdout.take().map(|replies| BufReader::with_capacity(64 << 10, replies)),
                replies: HashMap::new(),
                ended: false,
            }),
            child: Mutex::new(child),
            reply_received: Condvar::new(),
            pending_call_count: AtomicU64::new(0),
            unanswered_ping_count: AtomicU64::new(0),
        });
        let weak_connection = Arc::downgrade(&connection);
        thread::spawn(move || Self::run_watchdog(&weak_connection));
        match connection.call(next_id(), "default", wire::SERVER_CAPABILITIES, &wire::Empty {}) {
            Ok(server) if server.revision == wire::REVISION => Ok(connection),
            Ok(server) => {
                Err(startup_error(&format!("it is version {}, which this crate cannot talk to", server.version)))
            }
            Err(_) => Err(startup_error(&"it did not answer as `tui-test serve --stdio` does")),
        }
    }

    /// Kills a hung engine, which unblocks the callers that wait on its pipes.
    fn run_watchdog(weak_connection: &Weak<Self>) {
        loop {
            thread::sleep(PING_INTERVAL);
            let Some(connection) = weak_connection.upgrade() else { return };
            if connection.pending_call_count.load(Ordering::Relaxed) == 0 {
                continue;
            }
            if connection.unanswered_ping_count.fetch_add(1, Ordering::Relaxed) >= MAX_UNANSWERED_PINGS {
                let _ = lock(&connection.child).kill(); // it may have just ended
                return;
            }
            // A write can block too.
            thread::spawn(move || connection.send(&serde_json::json!({"jsonrpc": "2.0", "id": 0, "method": "ping"})));
        }
    }

    #[track_caller]
    pub(crate) fn call<A, R>(&self, id: u64, session: &str, op: Op<A, R>, args: &A) -> Result<R>
    where
        A: Serialize,
        R: DeserializeOwned,
    {
        let caller = Caller::new(op.spawns);
        let request = Request { jsonrpc: "2.0", id, method: op.name, params: Params { session, caller, args } };
        self.pending_call_count.fetch_add(1, Ordering::Relaxed);
        let reply = self.send(&request).and_then(|()| self.receive(id));
        self.pending_call_count.fetch_sub(1, Ordering::Relaxed);
        let reply = reply?;
        match reply.error {
            Some(RpcError { data: Some(failure), .. }) => {
                Err(serde_json::from_str::<wire::Failure>(failure.get())?.into())
            }
            Some(RpcError { message, .. }) => Err(TuiTestError::new(Kind::Daemon, message)),
            None => {
                let result = reply.result.as_deref().map_or("null", RawValue::get);
                // The substring check avoids parsing a long result twice.
                if result.contains(r#""warning":"#)
                    && let Ok(ResultWarning { warning }) = serde_json::from_str(result)
                {
                    // The test harness would capture eprintln!, and hide it if the test passes.
                    let _ = writeln!(std::io::stderr(), "tui-test: {warning}");
                }
                let Some(Attachment { key, data, .. }) = reply.attachment else {
                    return Ok(serde_json::from_str(result)?);
                };
                let mut result: serde_json::Value = serde_json::from_str(result)?;
                result[key] = String::from_utf8_lossy_owned(data).into();
                Ok(serde_json::from_value(result)?)
            }
        }
    }

    fn send(&self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        if line.len() > wire::MAX_MESSAGE {
            let message = format!("the request is larger than {} MiB; send it in parts", wire::MAX_MESSAGE >> 20);
            return Err(TuiTestError::new(Kind::Usage, message));
        }
        let _ = lock(&self.requests).write_all(&line); // receive reports the engine's exit
        Ok(())
    }

    fn receive(&self, id: u64) -> Result<Reply> {
        let mut reply_queue = lock(&self.reply_queue);
        loop {
            if let Some(reply) = reply_queue.replies.remove(&id) {
                return Ok(reply);
            }
            if reply_queue.ended {
                let is_hung = self.unanswered_ping_count.load(Ordering::Relaxed) > MAX_UNANSWERED_PINGS;
                let cause = if is_hung { "was not responding, so it was killed" } else { "has ended" };
                let message = format!("the tui-test process {cause}; open the session again");
                return Err(TuiTestError::new(Kind::Daemon, message));
            }
            let Some(mut reader) = reply_queue.idle_reader.take() else {
                reply_queue = self.reply_received.wait(reply_queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(reply_queue);
            let mut line = String::new();
            let mut ended = !matches!(reader.read_line(&mut line), Ok(1..));
            if !ended {
                self.unanswered_ping_count.store(0, Ordering::Relaxed);
            }
            let mut reply = serde_json::from_str::<Reply>(&line).ok(); // ignores notifications
            if let Some(Reply { attachment: Some(attachment), .. }) = &mut reply {
                attachment.data = vec![0; attachment.size];
                if reader.read_exact(&mut attachment.data).is_err() {
                    (reply, ended) = (None, true);
                }
            }
            reply_queue = lock(&self.reply_queue);
            reply_queue.replies.extend(reply.map(|reply| (reply.id, reply)));
            (reply_queue.idle_reader, reply_queue.ended) = (Some(reader), ended);
            self.reply_received.notify_all();
        }
    }
}

/// Only a connection that has failed is ever dropped.
impl Drop for Connection {
    fn drop(&mut self) {
        let mut child = lock(&self.child);
        let _ = child.kill().and_then(|()| child.wait());
    }
}
