"""Files, and a model that fails."""

from tests.llm.scripted import error, faithful


def failing_on(words):
    """A model that reads everything but the passage with these words."""
    return lambda request: error(400, "Refused.", "content_filter") if words in request.text else faithful(request)


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
