"""A Textual program with a table, a spinner, a counter and a modal."""

from textual.app import App, ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, DataTable, Label

SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class Confirm(ModalScreen[bool]):
    def compose(self) -> ComposeResult:
        with Vertical(id="dialog"):
            yield Label("Really delete?")
            with Horizontal():
                yield Button("Confirm", id="confirm")
                yield Button("Cancel", id="cancel")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.dismiss(event.button.id == "confirm")


class Orders(App[None]):
    CSS = """
    Confirm { align: center middle; }
    #dialog { width: 40; height: 7; border: round white; background: $surface; }
    DataTable { height: 1fr; }
    """
    BINDINGS = (("plus", "count"), ("q", "quit"))
    count = 0
    ticks = 0

    def compose(self) -> ComposeResult:
        yield Label("", id="spinner")
        yield Label("count: 0", id="count")
        yield Label("status: idle", id="status")
        yield Button("Delete", id="delete")
        yield DataTable()

    def on_mount(self) -> None:
        table = self.query_one(DataTable)
        table.add_columns("order", "total")
        table.add_rows((f"order-{n:03}", n * 7) for n in range(100))
        spinner = self.query_one("#spinner", Label)
        self.set_interval(0.1, lambda: self.spin(spinner))

    def spin(self, spinner: Label) -> None:
        self.ticks += 1
        spinner.update(f"{SPINNER[self.ticks % len(SPINNER)]} syncing")

    def action_count(self) -> None:
        self.count += 1
        self.query_one("#count", Label).update(f"count: {self.count}")

    def on_button_pressed(self) -> None:
        self.push_screen(Confirm(), self.show_confirmation_result)

    def show_confirmation_result(self, confirmed: bool | None) -> None:
        self.query_one("#status", Label).update("status: deleted" if confirmed else "status: kept")


if __name__ == "__main__":
    Orders().run()
