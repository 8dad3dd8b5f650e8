import pytest


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a file into the working folder, and gives the list of its name."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [name]

    return save
