#!/usr/bin/env bats
# Our architectures and maps, as Scotch's own tools judge them.
load common

# terminals ARGUMENT...: export to ./target, and print how many atst finds.
terminals() {
	netloc export scotch "$@" -o target
	atst target | sed -n 's/.*Terminals.*nbr=//p'
}

# cost GRAPH TARGET MAP: volume times distance.
cost() {
	gmtst "$@" | sed -n 's/.*CommExpan.*(\(.*\))/\1/p'
}

# distance A B: between two terminals of ./target. gmtst renumbers them unless a map uses all.
distance() {
	local count

	count=$(atst target | sed -n 's/.*Terminals.*nbr=//p')
	{
		echo 0 "$count" 2 0 000
		for ((i = 0; i < count; i++)); do
			if ((i == $1 || i == $2)); then echo 1 $(($1 + $2 - i)); else echo 0; fi
		done
	} >pair.grf
	{ echo "$count" && seq 0 $((count - 1)) | sed 's/.*/& &/'; } >pair.map
	cost pair.grf target pair.map
}

@test "a regular tree is a tleaf, and a set of its hosts keeps the order given" {
	generate.py fat-tree 6 >net
	equal "$(terminals -i net) $(head -n 2 target | xargs)" "54 tleaf 3 6 4 3 2 3 1"
	equal "$(terminals -i net --hosts node54,node01,node53,node04)" 4
	equal "$(distance 0 2) $(distance 1 3) $(distance 0 1)" "1 3 7"
	equal "$(terminals -i net --hosts node07)" 1
}

@test "an uneven tree, a torus and a random fabric are accepted, and can be mapped onto" {
	gmk_m2 4 4 grid.grf
	generate.py fat-tree 6 | recable.py remove,node0{1,2,7}:mlx5_0 >uneven.net
	generate.py torus 6 --hosts 3 >torus.net
	generate.py random 2 --switches 12 --hosts 40 >random.net
	for expected in uneven:51 random:40 torus:18; do
		equal "$(terminals -i "${expected%:*}.net")" "${expected#*:}"
		scotch_gmap grid.grf target grid.map
		(($(cost grid.grf target grid.map) > 0))
	done
	equal "$(terminals -i torus.net --hosts node01,node10,node02,node04)" 4
	(($(distance 0 2) < $(distance 0 1)))
}

@test "on two rings of one rail each, a host whose first rail is down stays with its neighbours" {
	generate.py torus 6 --hosts 3 >ring.net
	{
		recable.py remove,node01:mlx5_0 <ring.net
		sed 's/\(0x\|-0\)2000000/\13000000/g; s/mlx5_0/mlx5_1/; s/;sw/;other/' ring.net
	} >net
	equal "$(terminals -i net --hosts node01,node02,node04,node10)" 4
	(($(distance 0 1) < $(distance 0 3)))
	equal "$(terminals -i net --hosts node10,node04,node02,node01)" 4
	(($(distance 3 2) < $(distance 3 0)))
	equal "$(ask '.ranks | length' place -i net --hosts 'node[01-18]')" 18
}

@test "on upstream's example our map costs no more than scotch_gmap's" {
	need_real_fabrics
	need_hwloc_1_xml
	tar -xf "$REAL_FABRICS/netloc/plafrim2.txz"
	netloc import plafrim2 -o snapshot || true
	# The weights are scaled down, so that Scotch's sums fit.
	awk '{ for (i = 1; i <= NF; i++) w[NR - 1, i - 1] = $i } END {
		for (a = 0; a < NR; a++)
			for (b = 0; b < NR; b++)
				if (a != b && (weight = int((w[a, b] + w[b, a]) / 1000 + 0.5))) {
					row[a] = row[a] " " weight " " b
					degree[a]++
					arcs++
				}
		print 0 "\n" NR, arcs "\n0 010"
		for (a = 0; a < NR; a++) print degree[a] row[a]
	}' "$REAL_FABRICS/netloc/app.mat" >app.grf

	# A terminal for each core; scotch_gmap gets the same cores that our ranks have.
	for hosts in "063:24 064:24 065:16" "001:16 030:16 002:16 063:16" "$(echo 0{01,30,02,31,50,63,64,03}:8)"; do
		# shellcheck disable=SC2086 # One line for each.
		printf 'miriel%s\n' $hosts >hostfile
		netloc place -i snapshot --hostfile hostfile --matrix "$REAL_FABRICS/netloc/app.mat" --format rankfile -o ranks
		terminals -i snapshot --hostfile hostfile --cores
		awk -F'[ =:]' 'NR == FNR { place[$1] = FNR - 1; next } { print $2, 24 * place[$3] + $5 }' hostfile ranks >pairs
		{ echo sub 64 && cut -d' ' -f2 pairs | sort -n && cat target; } >part
		{ echo 64 && sort -nk2 pairs | awk '{ print $1, NR - 1 }'; } >our.map
		scotch_gmap -Cd -b0 app.grf part their.map
		equal "$(tail -n +2 their.map | cut -f2 | sort -u | wc -l)" 64
		echo "# $hosts: $(cost app.grf part our.map) against $(cost app.grf part their.map)" >&3
		(($(cost app.grf part our.map) <= $(cost app.grf part their.map)))
	done
}

@test "on a torus Scotch starts no thread, so that every run gives the same result" {
	echo 'void _exit(int); int pthread_create(void) { _exit(99); return 0; }' |
		cc -w -shared -fPIC -o no-threads.so -x c -
	generate.py torus 6 --hosts 3 >net
	for command in "place --hosts node[01-18] --pattern halo --slots 2" "export scotch"; do
		read -ra words <<<"$command"
		run -0 env SCOTCH_PTHREAD_NUMBER=4 LD_PRELOAD="$SANITIZER_RUNTIME $PWD/no-threads.so" \
			netloc "${words[@]}" -i net
	done
}
