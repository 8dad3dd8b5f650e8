"""The shapes of message that tweetcat recognises. A new source is one module here and one line below."""

from tweetcat.posts.formats import bluesky, connect, flat, mastodon, record, twitter_v1, twitter_v2
from tweetcat.posts.formats.shape import Shape

# A message takes the first shape whose key it has and which can read it.
SHAPES: list[Shape] = [
    *record.SHAPES,
    *twitter_v1.SHAPES,
    *twitter_v2.SHAPES,
    *mastodon.SHAPES,
    *flat.SHAPES,
    *bluesky.SHAPES,
    *connect.SHAPES,
]
