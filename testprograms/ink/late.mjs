// Shows "Saving" after Enter, and then "ERROR" after a delay: late.mjs CAUSE MILLISECONDS.
import { execFile } from "node:child_process";
import { connect } from "node:net";
import { Worker } from "node:worker_threads";
import { Text, render, useInput } from "ink";
import { createElement, useState } from "react";

const [cause, milliseconds] = process.argv.slice(2);
const causes = {
  timer: (done) => setTimeout(done, Number(milliseconds)),
  cpu: (done) => new Worker(`for (const end = ${Date.now() + Number(milliseconds)}; Date.now() < end; );`, { eval: true }).on("exit", done),
  child: (done) => execFile("sleep", [String(milliseconds / 1000)], done),
  socket: (done) => connect(Number(process.env.LATE_PORT), "127.0.0.1").on("data", done).write(`${milliseconds}\n`),
};

function Status() {
  const [text, setText] = useState("ready");
  useInput(() => {
    setText("Saving");
    causes[cause]?.(() => setText("ERROR"));
  });
  return createElement(Text, null, text);
}

render(createElement(Status));
