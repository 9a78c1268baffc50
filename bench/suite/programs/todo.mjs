// A to-do list in Ink, with the same keys as todo.py. DEFECT names a defect; without it, the program is correct.
import { writeFile } from "node:fs/promises";
import { Box, Text, render, useApp, useInput } from "ink";
import { createElement, useState } from "react";

const defect = process.env.DEFECT;
const defectDelay = Number(process.env.DEFECT_DELAY_SECONDS) * 1000;

function TodoList() {
  const { exit } = useApp();
  const [tasks, setTasks] = useState(["Buy milk", "Call Ada", "Pay rent"].map((title) => ({ title, isDone: false })));
  const [index, setIndex] = useState(0);
  const [mode, setMode] = useState("list");
  const [draft, setDraft] = useState("");
  const [status, setStatus] = useState("");

  const deleteTask = () => setTasks(tasks.toSpliced(index, 1));

  async function saveTasks() {
    await writeFile("todo.txt", tasks.map(({ title }) => `${title}\n`).join(""));
    setStatus(`Saved ${tasks.length} tasks`);
    if (defect === "late-error") setTimeout(() => setStatus("Error: the backup failed"), defectDelay);
  }

  function toggleTask() {
    setTasks(tasks.with(index, { ...tasks[index], isDone: !tasks[index].isDone }));
    if (defect === "crash") setTimeout(() => tasks[tasks.length].title, defectDelay);
  }

  useInput((input, key) => {
    if (mode === "add") {
      if (!key.return) return setDraft(draft + input);
      if (defect === "ignored-action") return;
      setTasks([...tasks, { title: draft, isDone: false }]);
      setDraft("");
      setMode("list");
    } else if (mode === "delete") {
      if (input === "y") deleteTask();
      else if (defect === "stale-text") setTimeout(deleteTask, defectDelay);
      setMode("list");
    } else if (key.downArrow) setIndex(Math.min(index + 1, tasks.length - 1));
    else if (input === " ") toggleTask();
    else if (input === "a") setMode("add");
    else if (input === "d") setMode("delete");
    else if (input === "s") saveTasks();
    else if (input === "q") exit();
  });

  const footers = { list: status, add: `New task: ${draft}`, delete: "Delete this task? (y/n)" };
  return createElement(
    Box,
    { flexDirection: "column", borderStyle: "round" },
    ...tasks.map(({ title, isDone }, i) => createElement(Text, { inverse: i === index }, `[${isDone ? "x" : " "}] ${title}`)),
    createElement(Text, null, `Task ${index + 1} of ${tasks.length}`),
    createElement(Text, null, footers[mode]),
  );
}

render(createElement(TodoList));
