#!/usr/bin/env bats
# Naming hosts, and keeping their hwloc topologies.
load common

setup_file() {
	start_pod
	export HOSTS=$POD/hosts FACTORY=$PWD/factory
	netloc export ibnetdiscover -i "$SNAPSHOT" |
		sed 's/"gpu0. mlx5_."/"MT4123 ConnectX6   Mellanox Technologies"/' >"$FACTORY"
}

hosts() {
	ask 'map("\(.name)=\(.adapters)") | join(" ")' list hosts "$@"
}

# The name that a stored host's topology has, after hwloc's own tool has expanded it.
stored_names() {
	rm -rf expanded
	mkdir expanded
	hwloc-compress-dir -R "$1/hwloc" expanded >/dev/null
	for file in expanded/*; do
		xmllint --xpath 'string(//info[@name="HostName"]/@value)' "$file"
	done | xargs
}

ALL="gpu01=4 gpu02=4 gpu03=4 gpu04=4 gpu05=4 gpu06=4 gpu07=4 gpu08=4"

@test "factory descriptions name no host, and info says what to do" {
	run -0 netloc info -i "$FACTORY"
	has "32 adapters in 32 hosts" "unnamed     32 adapters" --hwloc-dir --name-map
}

@test "hwloc files name them, devices and rails included" {
	equal "$(hosts -i "$FACTORY" --hwloc-dir "$HOSTS")" "$ALL"
	columns=(--columns 'name,guid,rail')
	diff <(netloc list adapters "${columns[@]}" -i "$FACTORY" --hwloc-dir "$HOSTS") \
		<(netloc list adapters "${columns[@]}" -i "$SNAPSHOT")
}

@test "a port GUID is enough, for a source that has no node GUIDs" {
	on "$POD" ibnetdiscover -p | sed 's/gpu0. mlx5_./localhost HCA-1/g' >ports
	equal "$(hosts -i ports --hwloc-dir "$HOSTS")" "$ALL"
}

@test "--node-name-map is --name-map, as infiniband-diags spells it" {
	echo '0x0200000001000000 "mapped"' >map
	run -0 netloc list hosts -i "$FACTORY" --node-name-map map
	has mapped
}

@test "hwloc beats the map, which beats the description" {
	printf '0x0200000001000000 "mapped"\n0x0200000001000040 "Other_1.lab hca9"\n0x200000002000000 edge 1 # why\n' >map
	run -0 netloc list adapters -i "$SNAPSHOT" --name-map map --hwloc-dir "$HOSTS/gpu01.xml" \
		--columns name,named_by,peer.name
	[[ $output =~ gpu01:mlx5_0\ +hwloc\ +edge-1 && $output =~ Other_1.lab:hca9\ +map ]]
	[[ $output =~ gpu03:mlx5_0\ +description ]]
	lacks mapped
}

@test "a map may give several adapters one host, by node GUID in any notation" {
	on "$POD" ibnetdiscover -p >ports
	printf '0x0200000001000000 "pair"\n%d pair\n' 0x0200000001000040 >map
	[[ $(hosts -i ports --name-map map) == "gpu01=3 gpu02=3 "*" pair=2" ]]
}

@test "a map tells apart two adapters that have the same description, in a dump and in a snapshot" {
	netloc export ibnetdiscover -i "$SNAPSHOT" | sed 's/"gpu02 mlx5_0"/"gpu01 mlx5_0"/' >clones
	netloc import clones -o stored
	equal "$(ask '.fabrics[0].unnamed_adapters' info -i stored)" 2
	echo '0x0200000001000040 "gpu02"' >map
	for source in clones stored; do
		diff <(netloc list adapters --columns name,guid,rail -i "$source" --name-map map) \
			<(netloc list adapters --columns name,guid,rail -i "$SNAPSHOT")
	done
}

@test "only a map's name parts clones, and no switch loses its GUID for another's new name" {
	netloc export ibnetdiscover -i "$SNAPSHOT" | sed 's/"gpu02 mlx5_0"/"gpu01 mlx5_0"/; s/MF0;leaf2:/MF0;leaf1:/' >clones
	netloc import clones -o stored
	printf '0x0200000001000040 "Mellanox Technologies"\n0x0200000002000000 "edge"\n' >map
	for source in clones stored; do
		equal "$(ask '.fabrics[0].unnamed_adapters' info -i "$source" --name-map map)" 2
		equal "$(ask '.fabrics[0].unnamed_adapters' info -i "$source" --hwloc-dir "$HOSTS/gpu02.xml")" 1
		equal "$(ask '.[:2] | map(.name)' list switches -i "$source" --name-map map)" '["edge","leaf1-0200000002000010"]'
	done
}

@test "an update that loses names says so" {
	netloc import "$FACTORY" -o out --hwloc-dir "$HOSTS"
	run -0 netloc import "$FACTORY" -o out
	has "32 nodes of $DEFAULT lose their names"
}

@test "a map with a bad line is refused with it" {
	printf '# ok\nleaf1 0x200000002000000\n' >map
	run -2 netloc info -i "$SNAPSHOT" --name-map map
	has map:2
}

@test "a live scan uses the system's map, and a dump does not" {
	unshare -rm true || skip "no user namespaces here"
	cp -a /etc etc 2>/dev/null || true
	mkdir -p etc/rdma
	echo '0x0200000002000080 "from-map"' >etc/rdma/ib-node-name-map
	with_map=(unshare -rm sh -c 'mount --bind etc /etc && exec "$@"' -)
	run -0 on "$POD" "${with_map[@]}" netloc list switches -i live
	has from-map
	run -0 "${with_map[@]}" netloc list switches -i "$FACTORY"
	lacks from-map
}

@test "--host-pattern replaces the rule for descriptions, and its names are stored" {
	netloc export ibnetdiscover -i "$SNAPSHOT" | sed -E 's/"(gpu0.) mlx5_(.)"/"rack7 \1-ib\2"/' >odd
	netloc import odd -o out --host-pattern ' ([a-z0-9]+)-(ib[0-9])'
	equal "$(hosts -i out)" "$ALL"
	rm out/*.idx
	equal "$(ask '.[2] | [.name, .rail]' list adapters -i out)" '["gpu01:ib2",2]'
	equal "$(hosts -i odd --host-pattern 'gpu[0-9]+')" "$ALL"
	run -2 netloc info -i odd --host-pattern '('
	has "no extended regular expression"
}

@test "a host keeps its domain unless the fabric or its file's name drops it" {
	mkdir named
	sed 's/"gpu01"/"gpu01.example.org"/' "$HOSTS/gpu01.xml" >named/a.xml
	[[ $(hosts -i "$FACTORY" --hwloc-dir named) == *" gpu01.example.org=4" ]]
	equal "$(hosts -i "$SNAPSHOT" --hwloc-dir named)" "$ALL"
}

@test "an adapter in two hosts' files is named by neither, and a bad file is passed over" {
	cp -r "$HOSTS" rivals
	sed 's/"gpu01"/"gone"/' "$HOSTS/gpu01.xml" >rivals/gone.xml
	head -c 500 "$HOSTS/gpu02.xml" >rivals/gpu02.xml
	run -0 netloc info -i "$FACTORY" --hwloc-dir rivals
	has "both gone and gpu01" "cannot load rivals/gpu02.xml" "unnamed     8 adapters"
}

@test "collect, run on every host, feeds gather, which stores alike hosts as diffs" {
	for host in gpu0{1..8}; do
		on "$POD" --as "$host" netloc collect -o shared/hosts
	done
	on "$POD" --as gpu03 netloc gather -o out --hwloc-dir shared/hosts
	equal "$(cd out/hwloc && echo *)" "gpu01.xml $(echo gpu0{2..8}.diff.xml)"
	equal "$(stored_names out)" "$(echo gpu0{1..8})"
	grep -q 'hwloc_file="hwloc/gpu02.diff.xml"' out/*.xml
	equal "$(hosts -i "$FACTORY" --hwloc-dir out/hwloc)" "$ALL"
}

@test "when a reference changes, the diffs that named it still give their hosts" {
	netloc import "$FACTORY" -o out --hwloc-dir "$HOSTS"
	mkdir changed
	lstopo -i "$HOSTS/gpu01.xml" --filter core:none changed/gpu01.xml
	netloc import "$FACTORY" -o out --hwloc-dir changed
	equal "$(stored_names out)" "$(echo gpu0{1..8})"
	equal "$(hwloc-calc -i expanded/gpu08.xml -N core all)" 4
	equal "$(cd out/hwloc && echo gpu0?.xml)" "gpu01.xml gpu02.xml"
}

@test "a snapshot takes its hosts' files along, and can be its own --hwloc-dir" {
	netloc import "$FACTORY" -o out --hwloc-dir "$HOSTS"
	netloc import out -o copy
	netloc import "$FACTORY" -o copy --hwloc-dir copy/hwloc
	equal "$(stored_names copy) $(hosts -i copy)" "$(echo gpu0{1..8}) $ALL"
}

@test "collect saves the whole machine from inside a job that may use one CPU" {
	sed '0,/ nodeset=/s// allowed_cpuset="0x1" allowed_nodeset="0x1"&/' "$HOSTS/gpu01.xml" >confined.xml
	equal "$(hwloc-calc -i confined.xml -N pu all)" 1
	HWLOC_XMLFILE=confined.xml netloc collect -o shared
	equal "$(hwloc-calc -i shared/gpu01.xml -N pu all)" 4
}

@test "collect leaves our own annotations out, and many ranks may run it at once" {
	export HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=$SNAPSHOT NETLOC_HOST=gpu01
	seq 8 | xargs -P 8 -I{} netloc collect -o shared
	equal "$(ls -A shared)" "$(uname -n).xml"
	run -1 grep Netloc shared/*
}

@test "an adapter without a description has null, and counts once for its switch" {
	printf '%s\n' 'Switch 2 "S-0000000000000010" # "leaf"' '[1] "H-0000000000000020"[1]' \
		'[2] "H-0000000000000020"[2]' '' 'Ca 2 "H-0000000000000020" # ""' \
		'[1] "S-0000000000000010"[1]' '[2] "S-0000000000000010"[2]' '' >net
	equal "$(ask 'map(.description)' list adapters -i net)" "[null]"
	equal "$(ask '.[0] | [.cabled, .adapters]' list switches -i net)" "[2,1]"
}

@test "a leaf without hosts under a director is a leaf, and nothing misses an uplink" {
	for edit in '' /sysimgguid/d 's/MF0;core1:[^"]*/Quantum Mellanox Technologies/'; do
		sed "$edit" "$DATA/cases/empty-leaf-under-director.ibnd" >net
		equal "$(ask '[.[] | select(.tier == 0).name] | join(" ")' list switches -i net)" "leaf1 leaf2 leaf3"
		run -0 netloc check -i net
		has "0 errors, 0 warnings, 0 notes"
	done
}
