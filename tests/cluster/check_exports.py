#!/usr/bin/env python3
"""Checks exports against a real Kubernetes API server and scheduler, and their metrics against Prometheus.

Usage: tests/cluster/check_exports.py [PATH_OF_INFERPLAN_CLI]

It needs etcd, kube-apiserver, kube-scheduler, kube-controller-manager, kubectl, promtool and openssl on the PATH. The
servers listen on loopback, and only while it runs. The nodes are made up, so no container ever starts.
"""

import json
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml

from clouds import CASES, Case, Json, daemon_pod, nodes_for

TOOLS = ["etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl", "promtool", "openssl"]
PATIENCE_S = 90


class Failure(Exception):
    """An export that does not do what it should."""


def run(*command: object, stdin: str | None = None, good: tuple[int, ...] = (0,)) -> str:
    result = subprocess.run([str(word) for word in command], input=stdin, text=True, capture_output=True)
    if result.returncode not in good:
        raise Failure(f"{Path(str(command[0])).name}: {' '.join((result.stdout + result.stderr).split())[-300:]}")
    return result.stdout


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def server(folder: Path, *command: str) -> Iterator[None]:
    with open(folder / f"{command[0]}.log", "w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            yield
        finally:
            process.kill()


class Cluster:
    """A control plane with no kubelets, which runs until `stack` closes."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.config = folder / "kubeconfig"
        etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
        self.write_credentials(port)
        stack.enter_context(server(
            folder, "etcd", f"--data-dir={folder}/etcd", f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}", "--unsafe-no-fsync"))
        stack.enter_context(server(
            folder, "kube-apiserver", f"--etcd-servers={etcd}", "--bind-address=127.0.0.1", f"--secure-port={port}",
            "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", f"--cert-dir={folder}",
            f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC", "--service-account-issuer=check",
            f"--service-account-key-file={folder}/key", f"--service-account-signing-key-file={folder}/key",
            "--service-cluster-ip-range=10.0.0.0/16", "--enable-admission-plugins=PodNodeSelector",
            "--disable-admission-plugins=TaintNodesByCondition"))
        self.await_api_server()
        client = [f"--kubeconfig={self.config}", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=200"]
        stack.enter_context(server(folder, "kube-scheduler", *client))
        stack.enter_context(server(
            folder, "kube-controller-manager", *client, "--horizontal-pod-autoscaler-sync-period=3s",
            "--controllers=deployment,replicaset,horizontalpodautoscaling,serviceaccount,persistentvolume-binder"))

    def write_credentials(self, port: int) -> None:
        token = secrets.token_hex()
        (self.folder / "tokens").write_text(f"{token},check,1,system:masters\n")
        run("openssl", "genrsa", "-out", self.folder / "key", "2048")
        address = {"server": f"https://127.0.0.1:{port}", "certificate-authority": f"{self.folder}/apiserver.crt"}
        self.config.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "check",
            "clusters": [{"name": "check", "cluster": address}],
            "users": [{"name": "check", "user": {"token": token}}],
            "contexts": [{"name": "check", "context": {"cluster": "check", "user": "check"}}]}))

    def await_api_server(self) -> None:
        for _ in range(PATIENCE_S):
            time.sleep(1)
            if self.kubectl("get", "--raw=/readyz", good=(0, 1)) == "ok":
                return
        sys.exit("The API server did not start:\n" + (self.folder / "kube-apiserver.log").read_text()[-2000:])

    def kubectl(self, *words: object, stdin: str | None = None, good: tuple[int, ...] = (0,)) -> str:
        return run("kubectl", f"--kubeconfig={self.config}", f"--cache-dir={self.folder}/cache", *words,
                   stdin=stdin, good=good)

    def create(self, objects: list[Json]) -> None:
        self.kubectl("create", "--validate=false", "-f", "-",
                     stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))


def documents(path: Path) -> list[Any]:
    return [document for document in yaml.safe_load_all(path.read_text()) if document]


def export(program: str, case: Case, folder: Path) -> None:
    folder.mkdir()
    (folder / "scenario.json").write_text(json.dumps(case.scenario()))
    run(program, "export", folder / "scenario.json", "--side", case.side, "-o", folder, good=(0, 1))


def deploy(cluster: Cluster, case: Case, folder: Path) -> None:
    """Gives the case a namespace, nodes and a model volume of its own, and applies its files."""
    own_nodes = {"scheduler.alpha.kubernetes.io/node-selector": f"case={case.name}"}
    nodes = nodes_for(case)
    volume = {"accessModes": ["ReadOnlyMany"], "storageClassName": ""}
    cluster.create([
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": case.name, "annotations": own_nodes}},
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "daemon", "namespace": case.name}},
        {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": case.name},
         "spec": {**volume, "capacity": {"storage": "1Gi"}, "hostPath": {"path": "/models"}}},
        {"apiVersion": "v1", "kind": "PersistentVolumeClaim",
         "metadata": {"name": "resnet50-models", "namespace": case.name},
         "spec": {**volume, "volumeName": case.name, "resources": {"requests": {"storage": "1Gi"}}}},
        *nodes, *(daemon_pod(case, node) for node in nodes if "-decoy-" not in node["metadata"]["name"])])
    cluster.kubectl("apply", "--validate=strict", "-n", case.name, "-f", folder / "deployment.yaml",
                    "-f", folder / "hpa.yaml")


def placement_problem(case: Case, pods: list[Any]) -> str | None:
    for role, pool in case.pools().items():
        own = [pod for pod in pods if pod["metadata"]["namespace"] == case.name
               and pod["metadata"].get("labels", {}).get("app.kubernetes.io/name") == f"resnet50-{role}"]
        for pod in own:
            node = pod["spec"].get("nodeName")
            if node is None:
                reasons = [condition.get("message", "") for condition in pod["status"].get("conditions", [])]
                return f"a {role} pod is Pending: {' '.join(reasons).split(' preemption')[0]}"
            if not node.startswith(f"{case.name}-{role}-"):
                return f"a {role} pod is on the wrong node, {node}"
        if len(own) != pool.count:
            return f"{len(own)} {role} pods in place of {pool.count}"
    return None


def await_pods(cluster: Cluster, cases: list[Case]) -> dict[str, str]:
    deadline = time.monotonic() + PATIENCE_S
    while True:
        time.sleep(5)
        pods = json.loads(cluster.kubectl("get", "pods", "--all-namespaces", "-o", "json"))["items"]
        problems = {case.name: problem for case in cases if (problem := placement_problem(case, pods))}
        if not problems or time.monotonic() > deadline:
            return problems


def scraped_series() -> list[Json]:
    """Two pods at a one-minute scrape. Each gets 510 requests a second, and serves 400 after a wait of 3,000 µs."""
    per_second = {"request_success{": 400, 'request_failure{reason="REJECTED",': 70,
                  'request_failure{reason="OTHER",': 30, "pending_request_count{": 10, "queue_duration_us{": 400 * 3000}
    # The second pod is scraped both by its annotations and by the PodMonitor.
    targets = ['pod="a",job="pods"', 'pod="b",job="pods"', 'pod="b",job="monitor"']
    return [{"series": f'nv_inference_{series}namespace="photos",model="resnet50",version="1",{target}}}',
             "values": f"0+{60 * rate}x20"} for series, rate in per_second.items() for target in targets]


def check_metric(case: Case, folder: Path) -> None:
    values = documents(folder / "prometheus-adapter-values.yaml")[0]
    wanted = documents(folder / "hpa.yaml")[0]["spec"]["metrics"][0]["pods"]["metric"]["name"]
    queries = [rule["metricsQuery"] for rule in values["rules"]["custom"] if rule["name"]["as"] == wanted]
    if len(queries) != 1:
        raise Failure(f"the adapter has {len(queries)} rules for {wanted}")
    query = queries[0].replace("<<.LabelMatchers>>", 'namespace="photos",pod=~"a|b"').replace("<<.GroupBy>>", "pod")
    value = 3000 if case.metric == "queue-time" else 510
    expected = [{"labels": f'{{pod="{pod}"}}', "value": value} for pod in "ab"]
    # The autoscaler asks every 15 s, wherever that falls between two scrapes.
    checks = [{"expr": f"round({query})", "eval_time": f"{second}s", "exp_samples": expected}
              for second in range(601, 661, 15)]
    (folder / "metric.json").write_text(json.dumps(
        {"tests": [{"interval": "1m", "input_series": scraped_series(), "promql_expr_test": checks}]}))
    run("promtool", "test", "rules", folder / "metric.json")
    if not values.get("prometheus", {}).get("url"):
        raise Failure("the adapter is not told where Prometheus is")


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[2] / "build/bin/inferplan-cli")
    if missing := [tool for tool in [program, *TOOLS] if not shutil.which(tool)]:
        sys.exit(f"Not found: {', '.join(missing)}. docs/export.md says where to get them.")
    problems: dict[str, list[str]] = {case.name: [] for case in CASES}

    @contextmanager
    def noting_failure(case: Case) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            problems[case.name].append(str(failure))

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        cluster = Cluster(folder, stack)
        deployed = []
        for case in CASES:
            with noting_failure(case):
                export(program, case, folder / case.name)
                deploy(cluster, case, folder / case.name)
                deployed.append(case)
                check_metric(case, folder / case.name)
        for name, problem in await_pods(cluster, deployed).items():
            problems[name].append(problem)
    for name, found in problems.items():
        print(f"{'FAIL' if found else 'ok  '} {name}", *found, sep="\n       ")
    print(f"{sum(not found for found in problems.values())} of {len(CASES)} exports pass.")
    return int(any(problems.values()))


if __name__ == "__main__":
    sys.exit(main())
