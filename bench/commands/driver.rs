//! The steps of driver.py, through the Rust library.

use std::time::Instant;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tui_test::{
    KeyAction, MouseAction, OpenOptions, Operation as Op, Result, RunOptions, Session, Shell,
    TextSelector, wire,
};

#[derive(Deserialize)]
struct Step {
    line: String,
    args: Vec<Value>,
}

type Work<'a> = Box<dyn Fn() -> Result<()> + 'a>;

fn work<'a, T>(call: impl Fn() -> Result<T> + 'a) -> Option<Work<'a>> {
    Some(Box::new(move || call().map(drop)))
}

fn args<T: DeserializeOwned>(fields: Value) -> T {
    serde_json::from_value(fields).expect("fields of these arguments")
}

fn prepare<'a>(t: &'a Session, step: &'a Step, history: i64) -> Option<Work<'a>> {
    let text = || step.args[0].as_str().expect("text").to_owned();
    let n = |i: usize| args::<u16>(step.args[i].clone());
    let profile = args(json!({ "scrollback": history }));
    let run = |program: &str, args| RunOptions {
        program: program.into(),
        args,
        restart: true,
        ..Default::default()
    };
    let key = |action| Op::Key {
        keys: vec![text()],
        action,
    };
    let mouse = |action| Op::Mouse { action };
    let point = || json!({ "x": 1, "y": 1 });
    let found = |selector: TextSelector| t.get_by_text(selector);
    let plain = move || found(text().into());
    let timeout_ms = None;
    let operation = match step.line.as_str() {
        "open --restart --shell bash --cols {} --rows {}" => Op::Open(OpenOptions {
            shell: Some(Shell::Bash),
            cols: n(0),
            rows: n(1),
            restart: true,
            profile,
            ..Default::default()
        }),
        "run --restart sh -c {}" => Op::Run(RunOptions {
            profile,
            ..run("sh", vec!["-c".into(), text()])
        }),
        "run --restart termwright-probe textual-form" => {
            Op::Run(run("termwright-probe", vec!["textual-form".into()]))
        }
        "restart" => Op::Restart {
            graceful_timeout_ms: None,
        },
        "close" => Op::Close,
        "text" => Op::Text { full: false },
        "text --full" => Op::Text { full: true },
        "text --styles" => return work(|| t.call(wire::TEXT, args(json!({ "styles": true })))),
        "state" => Op::State,
        "cells 0 0 {} {}" => Op::Cells {
            x: 0,
            y: 0,
            w: n(0),
            h: n(1),
        },
        "get command" => Op::GetCommand,
        "get output" => Op::GetOutput,
        "get output --tail 10" => {
            return work(|| t.call(wire::GET_OUTPUT, args(json!({ "tail": 10 }))));
        }
        "get exit-code" => Op::GetExitCode,
        "get cwd" => Op::GetCwd,
        "get cursor" => Op::GetCursor,
        "get size" => Op::GetSize,
        "get viewport" => Op::GetViewport,
        "get modes" => Op::GetModes,
        "get colors" => Op::GetColors,
        "get panes" => Op::GetPanes,
        "packed-screen" => Op::PackedScreen { full: false },
        "expect pane {}" => Op::ExpectPane(args(json!({ "title": text() }))),
        "expect text {} --pane {}" => {
            let query = json!({ "text": text(), "pane": step.args[1] });
            return work(move || t.call(wire::EXPECT_TEXT, args(query.clone())));
        }
        "expect lines --line -2 {}" => {
            Op::ExpectLines(args(json!({ "patterns": [text()], "line": -2 })))
        }
        "expect file {} --contains {}" => {
            Op::ExpectFile(args(json!({ "path": text(), "contains": [step.args[1]] })))
        }
        "expect progress 50" => {
            return work(|| t.call(wire::EXPECT_PROGRESS, args(json!({ "percent": 50 }))));
        }
        "color-scheme dark" => {
            return work(|| t.call(wire::COLOR_SCHEME, args(json!({ "scheme": "dark" }))));
        }
        "record pause" => Op::PauseRecording,
        "record resume" => Op::ResumeRecording,
        "trace finish passed" => return work(|| t.finish_trace(false)),
        "interrupt" => return work(|| t.interrupt()),
        "get title" => Op::GetTitle,
        "get clipboard" => Op::GetClipboard,
        "get bells" => Op::GetBellCount,
        "get bell-events" => Op::GetBellEvents,
        "get-recording" => return work(|| t.recording()),
        "read" => return work(|| t.call(wire::READ, Default::default())),
        "find text {}" => return work(move || plain().locations()),
        "find text --regex {}" => {
            return work(move || found(TextSelector::regex(text())).locations());
        }
        "find text --full {}" => {
            return work(move || {
                found(TextSelector {
                    full: true,
                    ..text().into()
                })
                .locations()
            });
        }
        "count {}" => return work(move || plain().count()),
        "highlight text {}" => return work(move || plain().highlight()),
        "tree" => return work(|| t.tree()),
        "tree --timeout 30000" => {
            return work(|| t.call(wire::TREE, args(json!({ "timeout": 30000 }))));
        }
        "expect text {}" => return work(move || plain().expect()),
        "expect text --not {}" => return work(move || plain().wait_hidden(None)),
        "expect output {}" => Op::ExpectOutput {
            text: text(),
            regex: false,
        },
        "expect exit-code 0" => Op::ExpectExitCode {
            code: 0,
            timeout_ms,
        },
        "expect snapshot screen -u" => {
            Op::Snapshot(args(json!({ "name": "screen", "update": true })))
        }
        "expect snapshot screen" => Op::Snapshot(args(json!({ "name": "screen" }))),
        "expect mode wraparound" => Op::ExpectMode(args(json!({ "name": "wraparound" }))),
        "expect cursor --x 2 --y {}" => Op::ExpectCursor(args(json!({ "x": 2, "y": n(0) }))),
        "expect colors --palette 16=#000000" => {
            Op::ExpectColors(args(json!({ "palette": ["16=#000000"] })))
        }
        "expect title {}" => Op::ExpectTitle {
            text: text(),
            regex: false,
            not: false,
            timeout_ms,
        },
        "expect bell 1" => Op::ExpectBellCount {
            count: 1,
            timeout_ms,
        },
        "expect clean" => Op::ExpectClean { timeout_ms },
        "wait text {}" => return work(move || plain().wait()),
        "wait title {}" => Op::WaitTitle {
            text: text(),
            regex: false,
            not: false,
            timeout_ms,
        },
        "wait command" => Op::WaitCommand { timeout_ms },
        "wait idle" => Op::WaitIdle { timeout_ms },
        "wait ready" => Op::WaitReady { timeout_ms },
        "wait input" => Op::WaitInput { timeout_ms },
        "wait bell" => Op::WaitBell { timeout_ms },
        "wait exit" => Op::WaitExit { timeout_ms },
        "wait clipboard {}" => Op::WaitClipboard(args(json!({ "text": text() }))),
        "screenshot {}" => Op::Screenshot(args(json!({ "path": text() }))),
        "mark here" => return work(|| t.mark("here")),
        "trace save {}" => return work(move || t.save_trace(Some(&text()))),
        "record start {}" => Op::StartRecording(args(json!({ "path": text() }))),
        "record stop" => Op::StopRecording,
        "scroll up 5" => Op::Scroll(args(json!({ "direction": "up", "lines": 5 }))),
        "scroll down 5" => Op::Scroll(args(json!({ "direction": "down", "lines": 5 }))),
        "resize {} {}" => Op::Resize {
            cols: n(0),
            rows: n(1),
        },
        "submit {}" => Op::Submit { data: Some(text()) },
        "exec {}" => Op::Exec {
            command: text(),
            timeout_ms,
        },
        "signal INT" => Op::Signal { name: "INT".into() },
        "kill" => return work(|| t.call(wire::KILL, wire::Empty {})),
        "type {}" => Op::Type { data: text() },
        "write {}" => Op::Write { data: text() },
        "paste {}" => Op::Paste { data: text() },
        "paste --file {}" => Op::Paste {
            data: std::fs::read_to_string(text()).expect("the file"),
        },
        "key press {}" => key(KeyAction::Press),
        "key down {}" => key(KeyAction::Down),
        "key repeat {}" => key(KeyAction::Repeat),
        "key up {}" => key(KeyAction::Up),
        "focus in" => return work(|| t.call(wire::FOCUS, args(json!({ "direction": "in" })))),
        "mouse click 1 1" => mouse(MouseAction::Click(args(point()))),
        "mouse move 2 2" => mouse(MouseAction::Move(args(json!({ "x": 2, "y": 2 })))),
        "mouse down 1 1" => mouse(MouseAction::Down(args(point()))),
        "mouse up 1 1" => mouse(MouseAction::Up(args(point()))),
        "mouse drag 1 1 5 1" => mouse(MouseAction::Drag(args(
            json!({ "x1": 1, "y1": 1, "x2": 5, "y2": 1 }),
        ))),
        "mouse scroll up" => mouse(MouseAction::Scroll(args(json!({ "direction": "up" })))),
        "click text {}" => return work(move || plain().click()),
        "fill {} --role textbox --name user" => {
            return work(move || t.get_by_role("textbox", "user").fill(text()));
        }
        "check --role checkbox" => return work(|| t.get_by_role("checkbox", "").check()),
        "uncheck --role checkbox" => return work(|| t.get_by_role("checkbox", "").uncheck()),
        _ => return None,
    };
    work(move || t.execute(operation.clone()))
}

fn mean(t: &Session, steps: &[Step], repeats: u32, history: i64) -> Result<f64> {
    let Some(works) = steps
        .iter()
        .map(|step| prepare(t, step, history))
        .collect::<Option<Vec<_>>>()
    else {
        return Ok(0.0);
    };
    let start = Instant::now();
    for _ in 0..repeats {
        works.iter().try_for_each(|work| work())?;
    }
    Ok(start.elapsed().as_secs_f64() / f64::from(repeats))
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let history = std::env::args()
        .nth(1)
        .ok_or("give the lines of history")?
        .parse()?;
    let t = Session::new("rust");
    for line in std::io::stdin().lines() {
        let (_, steps, repeats): (String, Vec<Step>, u32) = serde_json::from_str(&line?)?;
        println!("{}", mean(&t, &steps, repeats, history)?);
    }
    Ok(t.close()?)
}
