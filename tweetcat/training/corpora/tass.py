"""The XML of the TASS corpora."""

from collections.abc import Iterator
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from tweetcat.errors import TweetcatError
from tweetcat.posts.files import Opened
from tweetcat.posts.limits import MAX_TEXT_CHARACTERS, TEXT_TOO_LONG
from tweetcat.posts.reading import Problem, Reading
from tweetcat.text.entities import unescape
from tweetcat.training.corpora.labels import Example

TOPICS = {
    "política": "politics",
    "economía": "economy",
    "entretenimiento": "entertainment",
    "música": "music",
    "fútbol": "soccer",
    "cine": "films",
    "tecnología": "technology",
    "deportes": "sports",
    "literatura": "literature",
    "otros": "other",
}


def read_tass(file: Opened, reading: Reading) -> Iterator[Example | Problem]:
    if reading.label_fields not in ((), ("topic",), ("topics",), ("polarity",)):
        raise TweetcatError(f"{file.name} is TASS XML. Give --label-field either topics or polarity.")
    parser = DefusedExpatParser()
    tweets = _Tweets(parser)
    parser.setContentHandler(tweets)
    try:
        for block in file.blocks:
            parser.feed(block)
        parser.close()
    except DefusedXmlException:
        raise TweetcatError(f"{file.name} declares XML entities, which are refused. Remove its DOCTYPE.") from None
    except SAXParseException as error:
        raise TweetcatError(f"{file.name}:{error.getLineNumber()}: not valid XML: {error.getMessage()}.") from None
    except (LookupError, ValueError) as error:
        raise TweetcatError(f"{file.name}: {error}. Save it as UTF-8.") from None
    for line, tweet in tweets.found:
        source, text = f"{file.name}:{line}", unescape("".join(tweet.get("content", ())))
        topics = [TOPICS.get(topic.lower(), topic) for topic in tweet.get("topic", ())]
        # The first polarity is the whole tweet's, and the rest are of the entities that it names.
        labels = tweet.get("value", [])[:1] if reading.label_fields == ("polarity",) else topics
        yield Example(source, text, [labels]) if len(text) <= MAX_TEXT_CHARACTERS else Problem(source, TEXT_TOO_LONG)


class _Tweets(ContentHandler):
    """Collects each tweet's line, and the texts of its elements by name."""

    def __init__(self, parser: DefusedExpatParser) -> None:
        super().__init__()
        self.found: list[tuple[int, dict[str, list[str]]]] = []
        self._parser = parser
        self._text: list[str] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._text = []
        if name == "tweet":
            self.found.append((self._parser.getLineNumber(), {}))

    def characters(self, content: str) -> None:
        self._text.append(content)

    def endElement(self, name: str) -> None:
        if self.found:
            self.found[-1][1].setdefault(name, []).append("".join(self._text).strip())
        self._text = []
