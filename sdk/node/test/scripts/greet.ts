import { defineScript, ScriptBuilder, type StepHandler } from "brisk-tui-test/script";

const lineCount: StepHandler<number> = (context, step) => {
  const lines = context.getSnapshot("shown").text.split("\n").length;
  if (lines !== step.payload) throw new Error(`saw ${lines} lines`);
};

export const steps = { lineCount };

export default defineScript(() =>
  new ScriptBuilder({ launch: { command: "cat", args: ["-v"], cols: 40, rows: 5 } })
    .use((script) => script.pasteText("hi", { bracketed: true }).pressKey("Up").sendText("\nbye"))
    .waitForText({ regex: "(?<=\\n)bye$" })
    .snapshotText({ saveAs: "shown" })
    .expect({ from: "shown", equals: "^[[200~hi^[[201~^[[A\nbye" })
    .custom("lineCount", Number(process.env.EXPECTED_LINE_COUNT ?? 2)),
);
