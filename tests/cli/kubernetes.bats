#!/usr/bin/env bats
# netloc export kubernetes, under the real kube-apiserver and kube-scheduler.
load common

KEY=fabric.topograph.run/tier-0

# create_nodes NAME...: as their kubelets would, each with eight GPUs.
create_nodes() {
	for name; do
		jq -n --arg name "$name" '{apiVersion: "v1", kind: "Node", metadata: {name: $name, labels: {own: "kept"}},
			status: {allocatable: {cpu: "8", memory: "8Gi", pods: "9", "nvidia.com/gpu": "8"}}}'
	done | kubectl create -f -
}

# Pods that each need a whole host, and the same leaf as the others.
create_pods() {
	for ((i = 0; i < $1; i++)); do
		jq -n --arg name "rank$i" --arg key $KEY '{apiVersion: "v1", kind: "Pod", metadata: {name: $name, labels: {job: "a"}},
			spec: {containers: [{name: "c", image: "none", resources: {limits: {"nvidia.com/gpu": 8}}}],
			affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
				[{topologyKey: $key, labelSelector: {matchLabels: {job: "a"}}}]}}}}'
	done | kubectl create -f -
}

# As the manual has it.
apply() {
	kubectl --as system:serviceaccount:kube-system:netloc apply --server-side --field-manager netloc -f -
}

labels_of() {
	kubectl get node "$1" -o json | jq -r '.metadata.labels | [.[]] | join(" ")'
}

in_cluster() {
	create_nodes gpu{01..16}
	kubectl apply -f "$INSTALLED/share/hwloc-netloc/kubernetes/netloc-labeler.yaml"
	netloc export kubernetes -i net | apply
	labels_of gpu01 >first
	create_pods 5
	until [[ $(kubectl get pods -o json | jq '[.items[].status.conditions // empty] | length') == 5 ]]; do sleep 0.3; done
	until kubectl get pods -o json | jq -r '.items[].spec.nodeName // empty' | sort >bound && (($(wc -l <bound) >= 4)); do sleep 0.3; done

	netloc export kubernetes -i net --name-map odd.map | apply
	kubectl get nodes -o json | jq -r ".items[].metadata.labels[\"$KEY\"]" | sort -u >odd

	kubectl delete node gpu16
	netloc export kubernetes -i without-gpu01.net --hosts 'gpu[01-16]' >labels || true
	apply <labels 2>refused || true
	labels_of gpu01 >last
	kubectl get nodes -o name >nodes
}

@test "the API server takes the labels whatever a switch is called, and the scheduler packs pods under one leaf" {
	[[ -x $UNPACKED/kubernetes/bin/kube-apiserver ]] ||
		skip "Kubernetes comes from conda-forge, and contrib/packages found no micromamba"
	need_isolation
	generate.py gpu-pod --groups 4 --rails 1 --alternate >net
	recable.py remove,gpu01:mlx5_0 <net >without-gpu01.net
	names=(12e3 no '_MF0;sw:MQM8700/U1 "é"-' "$(printf 'X%.0s' {1..63})_")
	for i in {0..3}; do echo "0x02000000020000${i}0 \"${names[i]}\""; done >odd.map
	KEY=$KEY with-kubernetes bash -eo pipefail -c "$(declare -f create_nodes create_pods apply labels_of in_cluster); in_cluster"

	equal "$(cat first)" "leaf1 spine1 kept"
	# Every fourth host is on the same leaf.
	equal "$(awk '{ print substr($0, 4) % 4 }' bound | uniq -c | awk '{ print $1 }')" 4
	equal "$(wc -l <odd) $(grep -x '12e3\|no' odd | xargs)" "4 12e3 no"
	equal "$(cat last)" kept
	grep 'gpu16.* is forbidden' refused
	equal "$(wc -l <nodes)" 15
}
