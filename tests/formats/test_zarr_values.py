"""A copy between Zarr arrays is proved by their values, however zarr-python encoded them."""

import shutil

import pytest
from sandbox import Sandbox

# Each array has values of its own, so that it matches one source only.
ARRAYS = """
    import numcodecs, zarr
    from zarr.codecs import *
    shards = dict(chunks=(20, 50), shards=(100, 100))
    first = ShardingCodec(chunk_shape=(20, 50), index_location="start", codecs=[BytesCodec(), GzipCodec()])
    nested = ShardingCodec(chunk_shape=(50, 100), codecs=[ShardingCodec(chunk_shape=(10, 50))])
    ENCODINGS = {
        "zstd": (3, "f8", {}),
        "raw": (3, "i8", dict(compressors=None)),
        "gzip": (3, "f4", dict(compressors=[GzipCodec(), Crc32cCodec()])),
        "blosc": (3, "u4", dict(compressors=BloscCodec(cname="lz4", shuffle="bitshuffle"))),
        "big": (3, "c16", dict(serializer=BytesCodec(endian="big"))),
        "transposed": (3, "f8", dict(filters=TransposeCodec(order=(1, 0)))),
        "dots": (3, "f8", dict(chunk_key_encoding={"name": "default", "separator": "."})),
        "shards": (3, "f8", shards),
        "index_first": (3, "f8", dict(chunks=(100, 100), serializer=first, compressors=None)),
        "nested": (3, "f8", dict(chunks=(100, 100), serializer=nested, compressors=None)),
        "v2_blosc": (2, "f8", dict(compressors=numcodecs.Blosc())),
        "v2_zlib": (2, ">f8", dict(compressors=numcodecs.Zlib(), filters=numcodecs.Shuffle(8))),
        "v2_fortran": (2, "f8", dict(order="F", compressors=numcodecs.Zstd())),
        "v2_text": (2, "U6", dict(compressors=numcodecs.GZip())),
        "lzma": (2, "f8", dict(compressors=numcodecs.LZMA(preset=0))),
    }
    def save(store, name, values, version, **options):
        group = zarr.open_group(f"{store}{version}.zarr", mode="a", zarr_format=version)
        group.create_array(name, data=values, **{"chunks": (64, 90), **options})
"""
PRODUCE = """
    for name, (version, kind, _) in ENCODINGS.items():
        save("source", name, rng.integers(1 << 19, size=(230, 170)).astype(kind), version)
"""
COPY = """
    for name, (version, _, options) in ENCODINGS.items():
        values = zarr.open_group(f"source{version}.zarr", mode="r")[name][:]
        save("same", name, values, version, **options)
        values[229, 101] = values[0, 0]
        save("changed", name, values, version, **options)
"""


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("zarr"))
    box.launched("produce", ARRAYS + PRODUCE)
    box.launched("copy", ARRAYS + COPY)
    return box


def copies(box):
    report = box.report()
    return {
        name: finding
        for finding in report.findings("redundant-copy")
        for name in (f"{item['file'].rpartition('/')[2]}:{item['dataset']}" for item in finding["objects"])
    }


def test_a_copy_is_certain_and_one_changed_value_makes_it_none(copied):
    found = {name: finding["confidence"] for name, finding in copies(copied).items() if "lzma" not in name}
    assert len(found) == 14 and set(found.values()) == {"certain"}
    assert all(name.startswith("same") for name in found)


def test_an_unknown_codec_leaves_it_possible_and_is_named(copied):
    finding = copies(copied)["same2.zarr:/lzma"]
    assert finding["confidence"] == "possible"
    assert "the codec lzma" in " ".join(finding["unseen"])


def test_a_store_that_changed_since_the_run_proves_nothing(box):
    box.launched("produce", ARRAYS + "    save('a', 'x', rng.random((230, 170)), 3)")
    box.launched("copy", ARRAYS + "    save('b', 'x', zarr.open_group('a3.zarr', mode='r')['x'][:] + 1, 3)")
    assert not copies(box)
    shutil.copytree(box / "a3.zarr", box / "b3.zarr", dirs_exist_ok=True)
    finding = copies(box)["b3.zarr:/x"]
    assert finding["confidence"] == "possible" and "has changed" in " ".join(finding["unseen"])
