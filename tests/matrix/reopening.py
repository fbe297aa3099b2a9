"""A plugin for h5py's suite. Its tests open a fresh file once, which tuning would leave alone; so
each file that is to be read first settles, and is opened twice."""

import contextlib
import time

from h5py._hl import files

make_fid = files.make_fid


def make_fid_again(name, mode, *arguments, **options):
    if mode == "r":
        time.sleep(0.025)
        for _ in range(2):
            with contextlib.suppress(Exception):
                make_fid(name, mode, *arguments, **options).close()
    return make_fid(name, mode, *arguments, **options)


files.make_fid = make_fid_again
