"""The exports that check_exports.py tries, and nodes as EKS, GKE and AKS present them.

Nothing here comes from inferplan's own code or catalog, so that a mistake in those cannot hide itself.
"""

from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]

# The label of a spot node. GKE and AKS also taint the node with it.
SPOT_LABELS = {"aws": ("eks.amazonaws.com/capacityType", "SPOT"), "gcp": ("cloud.google.com/gke-spot", "true"),
               "azure": ("kubernetes.azure.com/scalesetpriority", "spot")}

# Allowances for the network, storage, logging and monitoring agents on each node, in millicores and MiB.
DAEMON_SETS = {"aws": (400, 600), "gcp": (500, 600), "azure": (600, 800)}


@dataclass(frozen=True)
class Pool:
    instance: str  # As inferplan names it. The cloud's label leaves out what follows a plus sign.
    vcpus: int
    memory_gib: float
    gpus: int = 0
    accelerator: str = ""  # GKE's label.
    arm: bool = False
    count: int = 2


@dataclass(frozen=True)
class Case:
    name: str
    cloud: str
    servers: Pool
    gateways: Pool | None = None
    spot: bool = False
    spot_mix: bool = False  # The nodes are spot ones, although the plan is priced on demand.
    metric: str | None = None  # None for a fixed fleet.

    @property
    def side(self) -> str:
        return "gpu" if self.servers.gpus else "cpu"

    def pools(self) -> dict[str, Pool]:
        return {"server": self.servers} | ({"gateway": self.gateways} if self.gateways else {})

    def scenario(self) -> Json:
        fleet: Json = {"instance": self.servers.instance, "count": self.servers.count}
        preprocessing: Json = {"time_ms": 6, "on": "same"}
        if self.gateways:
            fleet["gateway_count"] = self.gateways.count
            preprocessing |= {"on": "gateway", "gateway": self.gateways.instance}
        replay: Json = {"duration_s": 600}
        if self.metric:
            replay["autoscaler"] = {"metric": self.metric, "min_machines": self.servers.count}
        scenario = {"model": "resnet50", "traffic": {"peak_per_s": 2}, "target": {"latency_ms": 5000},
                    "market": {"provider": self.cloud, "pricing": "spot" if self.spot else "on-demand"},
                    self.side: fleet, "preprocessing": preprocessing, "replay": replay}
        return scenario | ({"deployment": {"spot_mix": True, "model_store": "gs://models"}} if self.spot_mix else {})


AWS_T4, AWS_CPU = Pool("g4dn.xlarge", 4, 16, gpus=1), Pool("c6i.xlarge", 4, 8)
GCP_T4 = Pool("n1-standard-8+1xT4", 8, 30, gpus=1, accelerator="nvidia-tesla-t4")
GCP_CPU = Pool("n2-highcpu-4", 4, 4)
AZURE_T4, AZURE_CPU = Pool("Standard_NC4as_T4_v3", 4, 28, gpus=1), Pool("Standard_F4s_v2", 4, 8)

CASES = [
    Case("aws-cpu", "aws", Pool("c6i.large", 2, 4)),
    Case("aws-gpu", "aws", AWS_T4, AWS_CPU),
    Case("aws-four-gpus", "aws", Pool("g4dn.12xlarge", 48, 192, gpus=4)),
    Case("aws-arm", "aws", Pool("c6g.medium", 1, 2, arm=True)),
    Case("aws-large", "aws", Pool("c8i.96xlarge", 384, 768)),
    Case("aws-spot", "aws", AWS_T4, AWS_CPU, spot=True),
    Case("aws-autoscaled", "aws", replace(AWS_T4, count=3), AWS_CPU, metric="load"),
    Case("aws-queue-time", "aws", replace(AWS_T4, count=3), metric="queue-time"),
    Case("gcp-cpu", "gcp", Pool("n2-highcpu-2", 2, 2)),
    Case("gcp-gpu", "gcp", GCP_T4, GCP_CPU),
    Case("gcp-arm", "gcp", Pool("c4a-highcpu-4", 4, 8, arm=True)),
    Case("gcp-large", "gcp", Pool("n2-highcpu-96", 96, 96)),
    Case("gcp-spot", "gcp", GCP_T4, GCP_CPU, spot=True),
    Case("gcp-spot-mix", "gcp", GCP_CPU, spot_mix=True),
    Case("gcp-autoscaled", "gcp", Pool("g2-standard-4", 4, 16, 1, "nvidia-l4", count=3), GCP_CPU, metric="load"),
    Case("azure-cpu", "azure", Pool("Standard_F2s_v2", 2, 4)),
    Case("azure-gpu", "azure", AZURE_T4, AZURE_CPU),
    Case("azure-arm", "azure", Pool("Standard_D4ps_v5", 4, 16, arm=True)),
    Case("azure-32", "azure", Pool("Standard_F32s_v2", 32, 64)),
    Case("azure-96", "azure", Pool("Standard_D96s_v5", 96, 384)),
    Case("azure-spot-mix", "azure", AZURE_T4, AZURE_CPU, spot_mix=True),
    Case("azure-autoscaled", "azure", replace(AZURE_CPU, count=3), metric="load"),
]


def tiered(amount: float, tiers: list[tuple[float, float]]) -> float:
    """Takes a share of each successive slice of the amount."""
    total = 0.0
    for size, share in tiers:
        total += min(amount, size) * share
        amount = max(0.0, amount - size)
    return total


def reserved_millicores(cloud: str, vcpus: int) -> float:
    if cloud == "azure":
        return tiered(vcpus, [(1, 60), (1, 40), (2, 20), (vcpus, 10)])
    return tiered(vcpus, [(1, 60), (1, 10), (2, 5), (vcpus, 2.5)])


def reserved_mib(cloud: str, pool: Pool) -> float:
    memory = pool.memory_gib * 1024
    if cloud == "gcp":
        return tiered(memory, [(4096, 0.25), (4096, 0.2), (8192, 0.1), (112 * 1024, 0.06), (memory, 0.02)])
    if cloud == "azure":
        return min(20 * 250 + 50, memory / 4)
    max_pods = {1: 8, 2: 29, 4: 58}.get(pool.vcpus, 737)
    return 255 + 11 * max_pods


def node(case: Case, name: str, pool: Pool, spot: bool, zone: int = 0) -> Json:
    labels = {"case": case.name, "kubernetes.io/hostname": name, "topology.kubernetes.io/zone": f"zone-{zone}",
              "node.kubernetes.io/instance-type": pool.instance.split("+")[0],
              "kubernetes.io/arch": "arm64" if pool.arm else "amd64"}
    taints: dict[str, str] = {}
    if pool.gpus:
        taints |= {"sku": "gpu"} if case.cloud == "azure" else {"nvidia.com/gpu": "present"}
    if pool.accelerator:
        labels["cloud.google.com/gke-accelerator"] = pool.accelerator
    if pool.arm and case.cloud == "gcp":
        taints["kubernetes.io/arch"] = "arm64"
    if spot:
        labels |= [SPOT_LABELS[case.cloud]]
        taints |= [] if case.cloud == "aws" else [SPOT_LABELS[case.cloud]]
    # The kernel keeps about 5 % of the memory, and the kubelet evicts pods when less than 100 MiB is free.
    memory = 0.95 * pool.memory_gib * 1024 - reserved_mib(case.cloud, pool) - 100
    room = {"cpu": f"{1000 * pool.vcpus - reserved_millicores(case.cloud, pool.vcpus):.0f}m",
            "memory": f"{memory:.0f}Mi", "pods": "110", "nvidia.com/gpu": str(pool.gpus)}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
            "spec": {"taints": [{"key": key, "value": value, "effect": "NoSchedule"} for key, value in taints.items()]},
            "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}}


def nodes_for(case: Case) -> list[Json]:
    """The nodes that the case needs, and decoys, which are empty and so draw any pod that does not rule them out."""
    spot = case.spot or case.spot_mix
    nodes = []
    for role, pool in case.pools().items():
        nodes += [node(case, f"{case.name}-{role}-{index}", pool, spot, index % 3) for index in range(pool.count)]
        decoys = {"type": (replace(pool, instance="another-type"), spot)}
        if not case.spot_mix:
            decoys["pricing"] = (pool, not spot)
        if "+" in pool.instance:
            decoys["gpu"] = (replace(pool, accelerator="nvidia-tesla-p4"), spot)
        nodes += [node(case, f"{case.name}-decoy-{role}-{kind}", *decoy) for kind, decoy in decoys.items()]
    return nodes


def daemon_pod(case: Case, on_node: Json) -> Json:
    millicores, mib = DAEMON_SETS[case.cloud]
    name = on_node["metadata"]["name"]
    requests = {"cpu": f"{millicores}m", "memory": f"{mib}Mi"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": case.name},
            "spec": {"nodeName": name, "serviceAccountName": "daemon",
                     "containers": [{"name": "agents", "image": "agents", "resources": {"requests": requests}}]}}
