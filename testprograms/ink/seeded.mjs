// A playlist editor. An argument names one seeded defect; without it, the program is correct.
import { Text, render, useApp, useInput, useWindowSize } from "ink";
import { createElement, useState } from "react";

const defect = process.argv[2];
const parentPages = { song: "list", rename: "song", effects: "song", about: "list" };

function handleKey(state, input, key) {
  const { page, songs, index, text } = state;
  const openPage = (name) => ({ ...state, page: name, text: "" });
  if (key.escape) return openPage(parentPages[page] ?? page);
  if (page === "list") {
    if (key.downArrow) return { ...state, index: Math.max(Math.min(index + 1, songs.length - 1), 0) };
    if (key.upArrow) return { ...state, index: Math.max(index - 1, 0) };
    if (key.return && songs.length > 0) return openPage("song");
    if (input === "i") return openPage("about");
    if (input === "d" && songs.length > 1) {
      return { ...state, songs: songs.toSpliced(index, 1), index: defect === "stale-index" ? index : 0 };
    }
  } else if (page === "song") {
    if (input === "r") return openPage("rename");
    if (input === "e") return openPage("effects");
  } else if (page === "effects") {
    while (input === "n" && defect === "normalize-loop");
    if (input === "v" && defect === "open-frame") setTimeout(() => process.stdout.write("\x1b[?2026h"), 60);
    if (input === "n" || input === "v") return { ...state, text: "applied" };
  } else if (page === "rename") {
    if (key.return && (text.trim() || defect === "empty-name")) {
      return { ...openPage("song"), songs: songs.with(index, text.trim()[0].toUpperCase() + text.trim().slice(1)) };
    }
    if (key.backspace || key.delete) return { ...state, text: [...text].slice(0, -1).join("") };
    if (!key.ctrl && !key.meta) return { ...state, text: text + input.replace(/\p{Cc}/gu, "") };
  }
  return state;
}

function formatPage({ page, songs, index, text }, columnCount) {
  switch (page) {
    case "list":
      return `Playlist\n${songs.map((song, i) => (i === index ? "> " : "  ") + song).join("\n")}\n\n[enter] open  [d] delete  [i] info  [q] quit`;
    case "song":
      return `Song ${songs[index].trim()}\n${"=".repeat(defect === "narrow-bar" ? columnCount - 30 : Math.max(columnCount - 30, 0))}\n[r] rename  [e] effects  [esc] back`;
    case "rename":
      return `New name: ${text}\n\n[enter] save  [esc] cancel`;
    case "effects":
      return `Effects ${text}\n\n[n] normalize  [v] reverb  [esc] back`;
    default:
      return "About this editor\n\n[q] quit  [esc] back";
  }
}

function Playlist() {
  const [state, setState] = useState({ page: "list", songs: ["Overture", "Nocturne", "Finale"], index: 0, text: "" });
  const { exit } = useApp();
  const { columns } = useWindowSize();
  useInput((input, key) => {
    if (input === "q" && state.page === "about" && defect === "about-quit") process.stdout.write("\x1b[?1000h");
    if (input === "q" && ["list", "about"].includes(state.page)) exit();
    else setState(handleKey(state, input, key));
  });
  return createElement(Text, null, formatPage(state, columns));
}

render(createElement(Playlist));
