"""The Brill tagger on the last tenth of AnCora, trained on the rest: as it is, and doubled without accents."""

from statistics import mean

from benchmarks.recipes.trials import ancora
from benchmarks.tables import heading, row
from tweetcat.linguistics.tagger import Tagger, train_tagger, without_accents
from tweetcat.linguistics.tokens import coarse
from tweetcat.linguistics.treebank import Tagged, read_treebank


def accuracies(tagger: Tagger, sentences: list[Tagged]) -> list[str]:
    guessed = tagger.brill().tag_sents([word for word, _ in sentence] for sentence in sentences)
    pairs = [
        (true[1], guess[1]) for both in zip(sentences, guessed, strict=True) for true, guess in zip(*both, strict=True)
    ]
    return [f"{mean(view(true) == view(guess) for true, guess in pairs):.2%}" for view in (coarse, str)]


def main() -> None:
    sentences = read_treebank(ancora())
    cut = len(sentences) * 9 // 10
    train, test = sentences[:cut], sentences[cut:]
    print(f"{sum(map(len, train)):,} words to train on, {sum(map(len, test)):,} held out")
    heading("tagger", "coarse", "fine", "coarse, no accents", "fine, no accents")
    for name, doubled in (("plain", False), ("doubled without accents", True)):
        tagger = train_tagger(train, doubled)
        row(name, *accuracies(tagger, test), *accuracies(tagger, without_accents(test)))


if __name__ == "__main__":
    main()
