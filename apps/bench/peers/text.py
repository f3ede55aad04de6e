"""Scoring tweets with TF-IDF and logistic regression. Neither training nor removing links is timed."""

import csv
import os
import re
from pathlib import Path

import numpy as np
from harness import Row, main, measure, tool
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

SIZE = 50_000
LINK = re.compile(r"https?://\S+")


def tweets(name: str) -> tuple[list[str], list[int]]:
    path = Path(os.environ["KOLMO_TEXT_DATA"], "tfns-sentiment", name)
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [LINK.sub("", row["text"]) for row in rows], [int(row["label"]) for row in rows]


def scored(with_characters: bool) -> Row:
    shared = {"sublinear_tf": True, "min_df": 2}
    words = TfidfVectorizer(ngram_range=(1, 2), **shared)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **shared)
    features = make_union(words, characters) if with_characters else words
    pipeline = make_pipeline(features, LogisticRegression(C=10, max_iter=1000))
    pipeline.fit(*tweets("sent_train.csv"))
    texts, labels = tweets("sent_valid.csv")
    stream = [texts[row % len(texts)] for row in range(SIZE)]
    probabilities, timing = measure(lambda: pipeline.predict_proba(stream))
    accuracy = np.mean(probabilities.argmax(axis=1) == np.resize(labels, SIZE))
    return tool("scikit-learn", threads=1) | timing | {"value": accuracy}


if __name__ == "__main__":
    main(
        {
            ("text-score", "scikit-learn"): lambda: scored(True),
            ("text-score-words", "scikit-learn"): lambda: scored(False),
        }
    )
