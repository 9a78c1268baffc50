"""A to-do list in Textual, with the same keys as todo.mjs. DEFECT names a defect; without it, the program is correct."""

import os
from pathlib import Path

from textual.app import App, ComposeResult
from textual.screen import ModalScreen, Screen
from textual.widgets import Input, Label, OptionList

DEFECT = os.environ.get("DEFECT")
DEFECT_DELAY_SECONDS = float(os.environ.get("DEFECT_DELAY_SECONDS", 0))


class AddDialog(ModalScreen[str]):
    def compose(self) -> ComposeResult:
        yield Label("New task:")
        yield Input()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if DEFECT != "ignored-action":
            self.dismiss(event.value)


class DeleteDialog(ModalScreen[bool]):
    BINDINGS = (("y", "dismiss(True)"), ("n", "dismiss(False)"))

    def compose(self) -> ComposeResult:
        yield Label("Delete this task? (y/n)")


class ListScreen(Screen[None]):
    BINDINGS = (("a", "add_task"), ("d", "confirm_deletion"), ("space", "toggle_task"), ("s", "save_tasks"), ("q", "app.quit"))

    def compose(self) -> ComposeResult:
        self.task_list = OptionList("[ ] Buy milk", "[ ] Call Ada", "[ ] Pay rent", markup=False)
        self.status_label = Label()
        yield self.task_list
        yield Label(id="position")
        yield self.status_label

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#position", Label).update(f"Task {event.option_index + 1} of {self.task_list.option_count}")

    def action_add_task(self) -> None:
        self.app.push_screen(AddDialog(), lambda title: self.task_list.add_option(f"[ ] {title}"))

    def action_confirm_deletion(self) -> None:
        self.app.push_screen(DeleteDialog(), self.finish_deletion)

    def finish_deletion(self, is_confirmed: bool | None) -> None:
        if is_confirmed:
            self.delete_task()
        elif DEFECT == "stale-text":
            self.set_timer(DEFECT_DELAY_SECONDS, self.delete_task)

    def delete_task(self) -> None:
        self.task_list.remove_option_at_index(self.task_list.highlighted or 0)

    def action_toggle_task(self) -> None:
        index = self.task_list.highlighted or 0
        prompt = str(self.task_list.options[index].prompt)
        self.task_list.replace_option_prompt_at_index(index, ("[x]" if prompt[1] == " " else "[ ]") + prompt[3:])
        if DEFECT == "crash":
            self.set_timer(DEFECT_DELAY_SECONDS, lambda: self.task_list.options[self.task_list.option_count])

    def action_save_tasks(self) -> None:
        Path("todo.txt").write_text("".join(f"{str(option.prompt)[4:]}\n" for option in self.task_list.options))
        self.status_label.update(f"Saved {self.task_list.option_count} tasks")
        if DEFECT == "late-error":
            self.set_timer(DEFECT_DELAY_SECONDS, lambda: self.status_label.update("Error: the backup failed"))


class TodoApp(App[None]):
    def get_default_screen(self) -> Screen[None]:
        return ListScreen()


TodoApp().run()
