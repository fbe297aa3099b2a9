"""Untried: Spack has not been run on this file. See docs/install.md."""

import os

from spack.package import depends_on, license, requires, variant, version, when
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Dayu(CMakePackage):
    """Finds wasted I/O in HDF5 and netCDF-4 workflows."""

    # Nothing is downloaded: run `spack dev-build` in a checkout.
    url = f"file://{os.getcwd()}/dayu-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")
    version("0.1.0")

    variant("analyzer", default=True, description="Build dayu-analyze, which compute nodes do not need")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("help2man", type="build")
    depends_on("hdf5@1.14:")
    depends_on("sqlite")
    depends_on("xxhash@0.8:", type="build")
    with when("+analyzer"):
        depends_on("pkgconfig", type="build")
        depends_on("glib@2.68:")
        depends_on("jansson")
        depends_on("elfutils")
        depends_on("zstd")
        depends_on("c-blosc@1.16:")
        depends_on("zlib-api")
        depends_on("graphviz+pangocairo+expat")

    def cmake_args(self):
        return [
            self.define_from_variant("DAYU_BUILD_ANALYZER", "analyzer"),
            self.define("DAYU_BUILD_TESTS", False),
        ]

    def setup_run_environment(self, env):
        env.append_path("PYTHONPATH", self.prefix.lib.dayu.python)
