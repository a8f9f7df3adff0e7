"""Learn the recommender's weights from MovieLens and the full catalogue."""

import argparse
import json
import sys
from pathlib import Path

from moviefinder.errors import MovieFinderError
from moviefinder.indexing.full_build import open_index
from moviefinder.recommend.blend import LEARNED
from moviefinder.recommend.sources import open_signals
from moviefinder.settings import Settings
from training.blend_weights import learn_weights
from training.rating_splits import public_file, public_ratings


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-recommender", description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds the sources")
    parser.add_argument("--out", type=Path, default=LEARNED, help="default: the shipped weights")
    arguments = parser.parse_args()
    try:
        settings = Settings()
        with open_index(settings) as index:
            ratings = public_ratings(index, settings, arguments.mirror)
            tags = public_file("tags.csv", settings, arguments.mirror)
            weights = learn_weights(ratings, tags, open_signals(index))
    except MovieFinderError as error:
        sys.exit(f"Error: {error}")
    arguments.out.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    for aim, signals in weights.items():
        print(f"{aim}: " + ", ".join(f"{name} {each['weight']}" for name, each in signals.items()))


if __name__ == "__main__":
    main()
