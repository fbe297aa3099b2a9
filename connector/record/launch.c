#include "record/launch.h"

#include "record/lineage.h"
#include "record/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_ANCESTORS 32

struct launcher {
    const char *rank;
    const char *size;
    const char *names[4]; /* together they name the launch; the first must be set */
};

/* The innermost comes first: mpiexec starts its daemons with srun. */
static const struct launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "OMPI_MCA_orte_hnp_uri"}},
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid"}},
    {"PALS_RANKID", NULL, {"PALS_APID"}},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}},
    {"SLURM_PROCID",
     "SLURM_STEP_NUM_TASKS",
     {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_CLUSTER_NAME", "SLURM_RESTART_COUNT"}},
    {"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}},
};

static const char *const job_variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", NULL};

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text && *text >= '0' && *text <= '9' ? (int)strtol(text, NULL, 10) : -1;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? system_hash(hash, text, strlen(text) + 1) : hash;
}

static uint64_t hash_variables(uint64_t hash, const char *const *variables, size_t count)
{
    for (size_t i = 0; i < count && variables[i]; i++)
        hash = hash_text(hash, getenv(variables[i]));
    return hash;
}

static bool under_hydra(void)
{
    return getenv("MPI_LOCALNRANKS") && number_in("PMI_RANK") >= 0;
}

static bool find_proxy(struct lineage_process *proxy)
{
    proxy->parent = getppid();
    for (int i = 0; i < MAX_ANCESTORS && proxy->parent > 0; i++) {
        if (!lineage_read_process(proxy->parent, proxy))
            return false;
        if (strstr(proxy->name, "pmi_proxy"))
            return true;
    }
    return false;
}

/* Hydra, the launcher of MPICH and its kin, names the launch in no variable. Each host has a proxy,
 * whose arguments hold the address of mpiexec. A later mpiexec may get the same port, so on one
 * host the proxy itself is the better name. */
static bool identify_hydra(uint64_t *identity)
{
    static struct lineage_command command;
    struct lineage_process proxy;
    if (number_in("PMI_SIZE") < 2 || !find_proxy(&proxy))
        return false;
    if (number_in("MPI_LOCALNRANKS") == number_in("PMI_SIZE")) {
        *identity = lineage_hash(&proxy);
        return true;
    }
    lineage_read_command(proxy.pid, &command);
    bool found = false;
    *identity = hash_variables(SYSTEM_HASH_SEED, job_variables, SIZE_MAX);
    for (const char **word = command.words; word[0] && word[1]; word++) {
        bool port = !strcmp(*word, "--control-port") || !strcmp(*word, "--upstream-port");
        if (port || !strcmp(*word, "--upstream-host") || !strcmp(*word, "--pgid"))
            *identity = hash_text(*identity, word[1]);
        found |= port;
    }
    return found;
}

static const struct launcher *find_launcher(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (number_in(launchers[i].rank) >= 0 && getenv(launchers[i].names[0]))
            return &launchers[i];
    return NULL;
}

/* The shell of an interactive step hands its rank to every command. A true rank's parent is Slurm.
 */
static bool is_typed_into_slurm_shell(const struct launcher *launcher)
{
    struct lineage_process parent;
    return !strcmp(launcher->rank, "SLURM_PROCID") && getenv("SLURM_PTY_PORT") &&
           !(lineage_read_process(getppid(), &parent) && !strcmp(parent.name, "slurmstepd"));
}

/* A launch of one is often a shell, as from `srun --pty`, whose commands are tasks of their own. */
static bool has_several_ranks(const struct launcher *launcher)
{
    return launcher && !is_typed_into_slurm_shell(launcher) &&
           (!launcher->size || number_in(launcher->size) > 1);
}

bool launch_identify(uint64_t *identity)
{
    if (under_hydra())
        return identify_hydra(identity);
    const struct launcher *launcher = find_launcher();
    if (!has_several_ranks(launcher))
        return false;
    *identity = hash_variables(SYSTEM_HASH_SEED, launcher->names,
                               sizeof launcher->names / sizeof *launcher->names);
    return true;
}

int launch_rank(void)
{
    if (under_hydra())
        return number_in("PMI_RANK");
    const struct launcher *launcher = find_launcher();
    return has_several_ranks(launcher) ? number_in(launcher->rank) : -1;
}

int launch_size(void)
{
    if (launch_rank() < 0)
        return 0;
    const struct launcher *launcher = under_hydra() ? NULL : find_launcher();
    int size = number_in(launcher && launcher->size ? launcher->size : "PMI_SIZE");
    return size > 0 ? size : 0;
}
