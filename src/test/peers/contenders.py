"""Builds drpml and its peers, and runs one of them on a link that the kernel makes faulty."""
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Optional

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
DRPML = str(ROOT / "bin" / "drpml")
LOSSY_NET = str(HERE / "lossy-net")
BUILD = ROOT / "target" / "peers"
AERON = BUILD / "aeron-all.jar"
SECONDS = "2"
TIMED_OUT = (124, 137, -9)
ALL_PEERS = ("ompi-tcp", "ompi-rxd", "aeron")


class Case(NamedTuple):
    loss: float
    workload: str
    size: int
    metric: str
    transport: str = "gm"
    target: float = 1.0
    peers: tuple[str, ...] = ALL_PEERS


def build_drpml() -> None:
    subprocess.run([DRPML, "classpath"], check=True, stdout=subprocess.DEVNULL)


def build_peers() -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    subprocess.run(["mvn", "-q", "-B", "dependency:copy-dependencies", "-DincludeArtifactIds=aeron-all",
                    "-Dmdep.stripVersion", f"-DoutputDirectory={BUILD}"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["mpicc.openmpi", "-O2", HERE / "mpi_peer.c", "-o", BUILD / "mpi_peer"], check=True)
    subprocess.run(["javac", "-cp", AERON, "-d", BUILD, HERE / "AeronPeer.java"], check=True)


def command(contender: str, case: Case) -> list[str]:
    work = [case.workload, str(case.size), SECONDS]
    mpirun = "mpirun.openmpi --allow-run-as-root -n 2 --bind-to core --mca oob_tcp_if_include lo".split()
    if contender == "ompi-tcp":
        # TCP gets its best chance: the retransmission floor is lowered from 200 ms to 1 ms.
        tune = 'ip route replace local 127.0.0.1 dev lo table local rto_min 1ms && exec "$@"'
        return ["sh", "-c", tune, "sh", *mpirun, *"--mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo".split(),
                str(BUILD / "mpi_peer"), *work]
    if contender == "ompi-rxd":
        return [*mpirun, *"--mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include udp;ofi_rxd".split(),
                str(BUILD / "mpi_peer"), *work]
    if contender == "aeron":
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED"
                 for package in ("jdk.internal.misc", "sun.nio.ch", "java.util.zip")]
        return ["java", *opens, "-XX:+UseSerialGC", "-Xmn16m",
                 "-Dagrona.disable.bounds.checks=true", "-cp", f"{AERON}:{BUILD}",
                "AeronPeer", *work, "1472"]
    return [DRPML, "bench", case.workload, "--size", str(case.size), "--seconds", SECONDS,
            "--transport", case.transport, "--json"]


def measure(contender: str, case: Case) -> Optional[float]:
    link = ["--loss", str(case.loss)] if case.loss else ["--offload"]
    limit = "15" if contender.startswith("ompi") else "30"
    run = subprocess.run([LOSSY_NET, *link, "--", "timeout", "-k", "2", limit, *command(contender, case)],
                         capture_output=True, text=True, stdin=subprocess.DEVNULL)
    results = [line for line in run.stdout.splitlines() if line.startswith("{")]
    if not results or (contender == "drpml" and run.returncode != 0):
        if run.returncode not in TIMED_OUT:
            print(f"{contender} ended with status {run.returncode}:\n{run.stderr[-500:]}", file=sys.stderr)
        return None
    return float(json.loads(results[-1])[case.metric])


def sample(contenders: tuple[str, ...], case: Case, rounds: int) -> dict[str, list[Optional[float]]]:
    """Contenders take turns, so that a slow spell of the machine falls on all of them."""
    samples: dict[str, list[Optional[float]]] = {contender: [] for contender in contenders}
    for _ in range(rounds):
        for contender, figures in samples.items():
            figures.append(measure(contender, case))
    return samples


def medians(samples: dict[str, list[Optional[float]]]) -> dict[str, float]:
    """Leaves out the contenders that never finished."""
    return {contender: statistics.median(finished) for contender, figures in samples.items()
            if (finished := [figure for figure in figures if figure is not None])}


def bench(link: list[str], *arguments: str) -> dict[str, float]:
    """Runs drpml bench alone, on a link made with these options of lossy-net."""
    run = subprocess.run([LOSSY_NET, *link, "--", "timeout", "120", DRPML, "bench", *arguments, "--json"],
                         check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
    return json.loads(run.stdout)
