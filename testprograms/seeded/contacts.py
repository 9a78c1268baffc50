"""A Textual address book. An argument names one seeded defect; without it, the program is correct."""

import re
import sys
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Footer, Input, Label, OptionList

DEFECT = sys.argv[1] if len(sys.argv) > 1 else ""
NAMES = ["Ada Lovelace", "Grace Hopper", "Alan Turing"]


class PromptScreen(Screen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss('')", "Cancel")]

    def compose(self) -> ComposeResult:
        yield Label(f"Enter the {self.name}")
        yield Input()
        yield Footer()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.is_active:
            self.dismiss(event.value)


class HistoryScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("c", "clear", "Clear"), ("m", "average", "Mean"), ("escape", "dismiss", "Back")]

    def compose(self) -> ComposeResult:
        self.durations = [3, 8]
        yield Label("Call history")
        yield Footer()

    def action_clear(self) -> None:
        self.durations = []
        self.query_one(Label).update("Call history is empty")

    def action_average(self) -> None:
        if self.durations or DEFECT == "empty-average":
            self.query_one(Label).update(f"Call history, mean {sum(self.durations) / len(self.durations)}")


class DetailScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("e", "edit", "Edit age"), ("h", "history", "History"), ("x", "export", "Export"), ("escape", "dismiss", "Back"),
    ]

    def compose(self) -> ComposeResult:
        yield Label(f"Contact {self.name}")
        yield Footer()

    def on_resize(self, event: events.Resize) -> None:
        column_count = event.size.width // 25
        self.column_width = event.size.width // (column_count if DEFECT == "narrow-columns" else max(column_count, 1))

    def action_edit(self) -> None:
        self.app.push_screen(PromptScreen("age"), self.set_age)

    def set_age(self, text: str | None) -> None:
        if text and (text.isdecimal() or DEFECT == "age-parse"):
            self.query_one(Label).update(f"Contact {self.name}, aged {int(text[:3])}")

    def action_history(self) -> None:
        self.app.push_screen(HistoryScreen())

    def action_export(self) -> None:
        while DEFECT == "export-loop":
            pass
        self.query_one(Label).update(f"Contact {self.name}, exported")


class ListScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("f", "find", "Find"), ("d", "delete", "Delete"), ("q", "app.quit", "Quit")]

    def compose(self) -> ComposeResult:
        yield OptionList(*NAMES)
        yield Label("Contacts")
        yield Footer()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.push_screen(DetailScreen(str(event.option.prompt)))

    def action_delete(self) -> None:
        options = self.query_one(OptionList)
        if options.option_count or DEFECT == "empty-delete":
            options.remove_option_at_index(options.highlighted or 0)

    def action_find(self) -> None:
        self.app.push_screen(PromptScreen("search text"), self.count_matches)

    def count_matches(self, text: str | None) -> None:
        pattern = re.compile(text or "") if DEFECT == "search-regex" else re.compile(re.escape(text or ""))
        self.query_one(Label).update(f"Contacts: {sum(bool(pattern.search(name)) for name in NAMES)} found")


class ContactsApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False  # a double click on a notification raises AttributeError
    CSS = "OptionList { min-width: 12; }"  # it raises ValueError when its content has no width

    def get_default_screen(self) -> Screen[None]:
        return ListScreen()


ContactsApp().run()
