# What depends on where the jobs run: sharing a machine's GPUs, a killed run's lock, and conda.

import shlex

from snakemake.settings.types import DeploymentMethod

from topicloom.workflow import presence

# Or asking whether there is a GPU would fix the visible ones before a job has chosen its own.
os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"

# Without a total, Snakemake would start every GPU job at once. `--resources gpu=N` gives another.
if GPU and workflow.is_main_process and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", 1)

    resource_scopes:
        gpu="local",  # on a cluster, for each job


# A profile may have jobs take turns. The total is here since its own would not reach the nodes.
if "turn" in (workflow.resource_settings.default_resources or {}):
    workflow.register_resource("turn", 1)

    resource_scopes:
        turn="local",


if workflow.is_main_process:
    presence.clear_up_after_killed_run()


onstart:
    presence.announce(jobs_elsewhere=workflow.non_local_exec)


def conda_environment():
    """envs/environment.yaml, for Snakemake to build in a folder of its own. There its relative
    paths would lead nowhere, and new pins would go unnoticed."""
    if not (WORKFLOW / "pyproject.toml").exists():
        refuse("--sdm conda installs topicloom from its source, so it needs a checkout.")
    pins = WORKFLOW / "envs/constraints.txt"
    text = (WORKFLOW / "envs/environment.yaml").read_text("utf-8")
    text = text.replace("--constraint constraints.txt", f"--constraint {shlex.quote(str(pins))}")
    text = text.replace("--editable ..", f"--editable {shlex.quote(str(WORKFLOW))}")
    text += f"# {hashlib.sha256(pins.read_bytes()).hexdigest()}\n"
    file = Path(".snakemake/environment.yaml").absolute()
    if workflow.is_main_process:
        file.write_text(text, "utf-8")
    return str(file)


if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    environment = conda_environment()
    for each in workflow.rules:
        if each.is_script:
            each.conda_env = environment
