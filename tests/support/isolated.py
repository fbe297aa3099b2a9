"""Runs Ray where it can reach nothing but this machine: at start it probes cloud metadata addresses."""

import functools
import shutil
import subprocess

import pytest

# For ray.init() in the program that is run.
RAY_OPTIONS = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}


@functools.cache
def loopback_only():
    """The words that put a command in a network namespace with nothing but loopback; none if that fails."""
    ip = shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin")
    if not ip or not shutil.which("unshare"):
        return []
    command = ["unshare", "-n", "sh", "-c", '"$0" link set lo up && exec "$@"', ip]
    return command if subprocess.run([*command, "true"], capture_output=True).returncode == 0 else []


def isolated(box, command):
    """`command`, in a network namespace with nothing but loopback. Skips the test if there can be none."""
    if not loopback_only():
        pytest.skip("Ray runs only in a network namespace, and unshare and ip cannot make one")
    home = box / "home"
    home.mkdir(exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    variables = [f"HOME={home}", "RAY_USAGE_STATS_ENABLED=0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0"]
    return [*loopback_only(), "env", *variables, *map(str, command)]
