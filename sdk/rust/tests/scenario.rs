//! Runs the checks that every library passes.

use serde::Serialize;
use serde_json::{Value, json};
use tui_test::*;

fn to_string(value: &Value) -> String {
    value.as_str().expect("a string").into()
}

fn to_strings(values: &Value) -> Vec<String> {
    values.as_array().expect("a list").iter().map(to_string).collect()
}

fn to_u16(value: &Value) -> u16 {
    value.as_u64().expect("a number") as u16
}

fn to_json(result: Result<impl Serialize>) -> Result<Value> {
    result.map(|result| json!(result))
}

fn build_locator(session: &Session, chain: &Value) -> Locator {
    let stages = chain.as_array().expect("a list");
    stages.iter().fold(None, |parent, stage| Some(next_stage(session, parent, stage))).expect("a stage")
}

fn next_stage(session: &Session, parent: Option<Locator>, stage: &Value) -> Locator {
    let (arg, options) = (&stage["args"][0], &stage["options"]);
    let scope = Scope {
        pane: options.get("pane").map(to_string),
        line: options["line"].as_i64(),
        selected: options["selected"] == true,
        ..Default::default()
    };
    let selector = || TextSelector {
        regex: options["regex"] == true,
        word: options["word"] == true,
        scope: scope.clone(),
        ..to_string(arg).into()
    };
    let style =
        || TextStyle { fg: arg.get("foreground").map(to_string), bold: arg["bold"].as_bool(), ..Default::default() };
    let direction = if options["direction"] == "after" { LocatorDirection::After } else { LocatorDirection::Within };
    match (to_string(&stage["call"]).as_str(), parent) {
        ("get_by_text", None) => session.get_by_text(selector()),
        ("get_by_pane", None) => session.get_by_pane(Scope { pane: Some(to_string(arg)), ..scope }),
        ("get_by_style", None) => session.get_by_style(style()),
        ("get_by_text", Some(parent)) => parent.get_by_text_relative(selector(), direction),
        ("get_by_style", Some(parent)) => parent.get_by_style_relative(style(), direction),
        ("last", Some(parent)) => parent.last(),
        ("nth", Some(parent)) => parent.nth(to_u16(arg).into()),
        ("or_", Some(parent)) => parent.or(&build_locator(session, &arg["locator"])),
        _ => panic!("unknown stage {stage}"),
    }
}

fn call_locator_method(locator: Locator, call: &str, options: &Value) -> Result<Value> {
    match call {
        "count" => to_json(locator.count()),
        "location" => to_json(locator.location()),
        "expect" if options["not_"] == true => to_json(locator.wait_hidden(options["timeout"].as_u64())),
        "expect" if options["count"].is_u64() => to_json(locator.expect_count(to_u16(&options["count"]).into())),
        "expect" => to_json(locator.wait_with_timeout(options["timeout"].as_u64())),
        _ => panic!("unknown call {call}"),
    }
}

fn build_operation(call: &str, args: &Value, options: &Value) -> Operation {
    let timeout_ms = options["timeout"].as_u64();
    match call {
        "open" => Operation::Open(OpenOptions {
            shell: Some(Shell::Bash),
            no_rc: true,
            cols: to_u16(&options["cols"]),
            rows: to_u16(&options["rows"]),
            env: options["env"].as_object().into_iter().flatten().map(|(k, v)| (k.clone(), to_string(v))).collect(),
            ..Default::default()
        }),
        "run" => Operation::Run(RunOptions {
            program: to_string(&args[0]),
            args: to_strings(args).split_off(1),
            ..Default::default()
        }),
        "close" => Operation::Close,
        "submit" => Operation::Submit { data: Some(to_string(&args[0])) },
        "type" => Operation::Type { data: to_string(&args[0]) },
        "paste" => Operation::Paste { data: to_string(&args[0]) },
        "press" => Operation::Key { keys: to_strings(args), action: KeyAction::Press },
        "exec" => Operation::Exec { command: to_string(&args[0]), timeout_ms },
        "resize" => Operation::Resize { cols: to_u16(&args[0]), rows: to_u16(&args[1]) },
        "text" => Operation::Text { full: false },
        "state" => Operation::State,
        "cells" => {
            let [x, y, w, h] = [0, 1, 2, 3].map(|i| to_u16(&args[i]));
            Operation::Cells { x, y, w, h }
        }
        "get_output" => Operation::GetOutput,
        "get_exit_code" => Operation::GetExitCode,
        "get_size" => Operation::GetSize,
        "wait_command" => Operation::WaitCommand { timeout_ms },
        "wait_input" => Operation::WaitInput { timeout_ms },
        "wait_exit" => Operation::WaitExit { timeout_ms },
        "expect_exit_code" => Operation::ExpectExitCode { code: to_u16(&args[0]).into(), timeout_ms },
        "expect_output" => Operation::ExpectOutput { text: to_string(&args[0]), regex: false },
        "expect_title" => Operation::ExpectTitle { text: to_string(&args[0]), regex: false, not: false, timeout_ms },
        "get_panes" => Operation::GetPanes,
        "expect_pane" => Operation::ExpectPane(wire::PaneArgs {
            title: Some(to_string(&args[0])),
            focused: options["focused"].as_bool(),
            ..Default::default()
        }),
        "expect_lines" => Operation::ExpectLines(wire::LinesArgs {
            patterns: Some(to_strings(&args[0])),
            pane: options.get("pane").map(to_string),
            timeout: options["timeout"].as_i64(),
            ..Default::default()
        }),
        "expect_file" => Operation::ExpectFile(wire::FileArgs {
            path: Some(to_string(&args[0])),
            absent: options["absent"].as_bool(),
            timeout: options["timeout"].as_i64(),
            ..Default::default()
        }),
        "expect_clean" => Operation::ExpectClean { timeout_ms },
        _ => panic!("unknown call {call}"),
    }
}

fn matches_expected(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, expected)| matches_expected(&actual[key], expected)),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(actual, expected)| matches_expected(actual, expected))
        }
        _ => actual == expected,
    }
}

#[test]
fn scenario() {
    let scenario: Value = serde_json::from_str(include_str!("../../scenario.json")).unwrap();
    for case in scenario["cases"].as_array().unwrap() {
        let session = Session::new("scenario");
        for step in case["steps"].as_array().unwrap() {
            let (call, options) = (to_string(&step["call"]), &step["options"]);
            let result = match step.get("on") {
                Some(chain) => call_locator_method(build_locator(&session, chain), &call, options),
                None if call == "expect_output" && options["not_"] == true => to_json(session.call(
                    wire::EXPECT_OUTPUT,
                    wire::OutputArgs { text: Some(to_string(&step["args"][0])), not: Some(true), ..Default::default() },
                )),
                None => to_json(session.execute(build_operation(&call, &step["args"], options))),
            };
            let passed = match &result {
                Ok(actual) => {
                    step["error_kind"].is_null()
                        && step.get("expected").is_none_or(|expected| matches_expected(actual, expected))
                }
                Err(e) => {
                    json!(e.kind) == step["error_kind"]
                        && e.message.contains(step["error_message"].as_str().unwrap_or(""))
                }
            };
            assert!(passed, "{step} gave {result:?}");
        }
    }
}
