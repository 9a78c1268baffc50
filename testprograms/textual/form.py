"""A Textual form, for the actions that use the semantic tree."""

from textual.app import App, ComposeResult
from textual.widgets import Button, Checkbox, Input, Label, TextArea


class SignUp(App[None]):
    CSS = "TextArea { height: 5; }"

    def compose(self) -> ComposeResult:
        yield Input("nobody", placeholder="User", id="user")
        yield Input(placeholder="Password", password=True, id="password")
        yield TextArea("first\nsecond", id="notes")
        yield Checkbox("Remember me")
        yield Button("Send", id="send")
        yield Button("Send later", disabled=True)
        yield Label("", id="sent")

    def on_button_pressed(self) -> None:
        user, password = (field.value for field in self.query(Input))
        remember = self.query_one(Checkbox).value
        self.query_one("#sent", Label).update(f"sent {user}, {len(password)} characters, remember={remember}")


if __name__ == "__main__":
    SignUp().run()
