"""Runs a Ray cluster of two nodes on loopback, until its standard input closes.

Each input line kills the second node and starts a replacement.
"""

import sys

from ray.cluster_utils import Cluster

cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False})
try:
    node = cluster.add_node(num_cpus=1)
    print(cluster.address, flush=True)
    for _ in sys.stdin:
        cluster.remove_node(node, allow_graceful=False)
        node = cluster.add_node(num_cpus=1)
        print(cluster.address, flush=True)
finally:
    cluster.shutdown()
