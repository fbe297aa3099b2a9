"""The three stages of ARLDM's story visualisation, with its file and a much simpler model."""

import argparse
import os

import h5py
import numpy as np
import stories

STORIES = int(os.environ.get("STORIES", 1200))
SPLITS = {"train": STORIES, "val": STORIES // 4, "test": STORIES // 4}
WORDS = ["the", "a", "stone", "house", "car", "dinosaur", "talks", "walks", "in", "beside", "room"]


def make_story(rng):
    caption = "|".join(" ".join(rng.choice(WORDS, rng.integers(8, 16))) for _ in stories.IMAGES)
    return caption, [np.frombuffer(rng.bytes(rng.integers(6000, 14000)), "u1") for _ in stories.IMAGES]


def features(story):
    caption, images = story
    return np.array([len(caption), *(image.mean() for image in images)])


def prepare(advised):
    rng = np.random.default_rng(0)
    with h5py.File("stories.h5", "w") as file:
        for split, count in SPLITS.items():
            stories.write(file.create_group(split), [make_story(rng) for _ in range(count)], advised)


def train(advised):
    with h5py.File("stories.h5") as file:
        training, validation = stories.Stories(file["train"]), stories.Stories(file["val"])
        order = np.random.default_rng(1).permutation(len(training))
        weights = np.mean([features(training[number]) for number in order], axis=0)
        errors = [features(validation[number]) - weights for number in range(len(validation))]
    np.save("model.npy", [weights, np.std(errors, axis=0)])


def sample(advised):
    weights, spread = np.load("model.npy")
    with h5py.File("stories.h5") as file, h5py.File("samples.h5", "w") as out:
        test = stories.Stories(file["test"])
        out["score"] = [(features(test[number]) - weights) / spread for number in range(len(test))]


by_name = {stage.__name__: stage for stage in (prepare, train, sample)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stage", choices=by_name)
parser.add_argument("--advised", action="store_true")
arguments = parser.parse_args()
by_name[arguments.stage](arguments.advised)
