"""How ARLDM stores its stories, five encoded images and a caption each, and how the report advises."""

import h5py
import numpy as np

IMAGES = [f"image{place}" for place in range(5)]


def write(group, stories, advised):
    text = group.create_dataset("text", (len(stories),), h5py.string_dtype())
    if advised:
        text[...] = [caption for caption, _ in stories]
        for place, name in enumerate(IMAGES):
            encoded = [images[place] for _, images in stories]
            group[name] = np.concatenate(encoded)
            group[f"{name}_offsets"] = np.cumsum([0, *map(len, encoded)])
        return
    columns = [group.create_dataset(name, (len(stories),), h5py.vlen_dtype("u1")) for name in IMAGES]
    for number, (caption, images) in enumerate(stories):
        text[number] = caption
        for column, image in zip(columns, images, strict=True):
            column[number] = image


class Stories:
    """Gives a story at a time, as a PyTorch Dataset does."""

    def __init__(self, group):
        self.columns = [group[name] for name in IMAGES]
        self.flat = f"{IMAGES[0]}_offsets" in group
        self.text = group["text"][...] if self.flat else group["text"]
        if self.flat:
            self.offsets = [group[f"{name}_offsets"][...] for name in IMAGES]

    def __len__(self):
        return len(self.text)

    def __getitem__(self, number):
        if not self.flat:
            return self.text[number], [column[number] for column in self.columns]
        pairs = zip(self.columns, self.offsets, strict=True)
        return self.text[number], [column[ends[number] : ends[number + 1]] for column, ends in pairs]
