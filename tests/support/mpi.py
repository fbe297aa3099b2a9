"""Launches ranks under the MPICH or Open MPI beside this Python, on shared memory and loopback alone."""

import sys
from pathlib import Path

from isolated import loopback_only

RULES = "independent-io,collective-fallback,serial-writer,rank-files,same-data,same-metadata,lustre-stripes"
# Starting MPI takes far longer than moving so small a table.
ANY_GAIN = ["--set", "action.min-share=0", "--set", "action.min-seconds=0.0001"]

MPICH = {
    "HYDRA_LAUNCHER": "fork",
    "HYDRA_IFACE": "lo",
    "MPIR_CVAR_CH4_NETMOD": "ucx",
    "UCX_TLS": "self,posix",
}
OPEN_MPI = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,sm",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_coll": "^ucc,hcoll",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "PMIX_MCA_ptl_base_if_include": "lo",
    "PRTE_MCA_prte_if_include": "lo",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


def is_open_mpi(prefix=sys.prefix):
    return (Path(prefix) / "bin/ompi_info").exists()


def mpiexec(ranks, *command, prefix=sys.prefix):
    """The command that runs `command` on that many ranks, and ends them if they hang."""
    settings = (OPEN_MPI if is_open_mpi(prefix) else MPICH) | {"MPIEXEC_TIMEOUT": "120"}
    variables = [f"{name}={value}" for name, value in settings.items()]
    launcher = [Path(prefix) / "bin/mpiexec", "-host", f"localhost:{ranks}", "-n", ranks]
    # Both launchers listen on every interface, whatever they are told.
    return [*loopback_only(), "nice", "env", *variables, *map(str, [*launcher, *command])]
