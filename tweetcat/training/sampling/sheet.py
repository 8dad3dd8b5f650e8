"""The sheet that a person labels and `train` reads back."""

from collections.abc import Sequence

from tweetcat.bundles.bundle import Bundle
from tweetcat.errors import TweetcatError
from tweetcat.labelling import model_text
from tweetcat.posts.files import read_posts
from tweetcat.posts.spreadsheet import BOM, csv_bytes
from tweetcat.training.sampling.pool import Candidate


def sheet(picks: Sequence[Candidate], adviser: Bundle | None) -> bytes:
    """`label` is left empty, so that a row nobody read never teaches a model its own guess."""
    texts = [post.text for post in picks]
    suggestions = adviser.predict_labels(texts) if adviser else [[]] * len(texts)
    rows = (("", "|".join(labels), post.text, post.id) for post, labels in zip(picks, suggestions, strict=True))
    return BOM + csv_bytes([("label", "suggested", "text", "id"), *rows])


def texts_in(path: str) -> list[str]:
    """Those of an earlier sheet. The reader's own advice would name options that apply only to the new posts."""
    try:
        return [model_text(post) for batch in read_posts([path]) for post in batch.posts]
    except TweetcatError as error:
        raise TweetcatError(
            f"Cannot read the sheet {path}. Save it as CSV UTF-8 or xlsx, with one column named `text`."
        ) from error
