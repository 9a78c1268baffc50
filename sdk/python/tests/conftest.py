import pytest

from tui_test.sync import TuiTest, close_all

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True, scope="session")
def _empty_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("TUI_TEST_HOME", str(home / "state"))
        patch.delenv("GITHUB_ACTIONS", raising=False)  # some tests run tests that fail
        yield


@pytest.fixture(autouse=True)
def _temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    close_all()


@pytest.fixture
def shell():
    terminal = TuiTest.ephemeral()
    terminal.open(shell="bash")
    return terminal
