#!/usr/bin/env bats
# netloc_ib_gather_raw, by our scanner and by the stock programs.
load common

SUBNET=fe80:0000:0000:0000

setup_file() {
	start_pod
}

# The lines of an ib-raw directory that readers take, each with its file's name.
rows() {
	(cd "$1/ib-raw" && grep -rv '^DR' . | sort)
}

same_as_stock() {
	on "$1" netloc_ib_gather_raw ours
	on "$1" netloc_ib_gather_raw --ibroute "$(command -v ibroute)" stock
	diff <(rows stock) <(rows ours)
}

@test "our files have the lines that the stock programs print" {
	same_as_stock "$POD"
	equal "$(rows ours | grep -c ibroute-)" 460
}

@test "so they have with LID ranges, spare ports and slow cables" {
	generate.py --spare-ports 2 torus 3 3 | recable.py rate,sw0-0:3,1xDDR rate,sw1-1:1,12xFDR >net
	lab up sim net
	lab route sim --lmc 2
	same_as_stock sim
	rows ours | grep -q 'path #4 out of 4'
}

@test "and with one of everything" {
	lab up sim "$DATA/zoo.net"
	lab route sim
	same_as_stock sim
}

@test "it saves this host's topology once, and tells of subnets out of reach" {
	on "$POD" --as gpu02 netloc_ib_gather_raw out
	equal "$(shopt -s dotglob && cd out && echo */*)" "hwloc/gpu02.xml ib-raw/ib-subnet-$SUBNET.txt ib-raw/ibroutes-$SUBNET"
	run -0 netloc diff "$SNAPSHOT" out

	mkdir shelf
	echo '<!-- kept -->' | cat out/hwloc/gpu02.xml - >shelf/gpu02.xml
	sed 's/fe80:0000:0000:0000/fe80:0000:0000:0007/; s/0200:0000:01/0200:0000:07/; s/gpu05/far05/' \
		"$POD/hosts/gpu05.xml" >shelf/far05.xml
	run -0 on "$POD" --as gpu02 netloc_ib_gather_raw -fv --hwloc-dir shelf out
	has fe80:0000:0000:0007 far05
	grep -q kept shelf/gpu02.xml
}

@test "what an interrupted run left, or an unusable hwloc/, does not stop it" {
	mkdir -p "out/ib-raw/.gathering/ibroutes-$SUBNET"
	touch out/hwloc
	run -0 on "$POD" netloc_ib_gather_raw out
	has out/hwloc "10 tables"
	[[ ! -e out/ib-raw/.gathering ]]
}

@test "it asks before overwriting, and keeps the files if it cannot" {
	on "$POD" netloc_ib_gather_raw out
	touch "out/ib-raw/ibroutes-$SUBNET/stale"
	run -0 on "$POD" netloc_ib_gather_raw out <<<y
	has keeping "no terminal" --force
	run -0 on "$POD" script -qec 'netloc_ib_gather_raw out' /dev/null <<<n
	has "discover again?"
	[[ -f out/ib-raw/ibroutes-$SUBNET/stale ]]
	run -0 on "$POD" script -qec 'netloc_ib_gather_raw out' /dev/null <<<y
	[[ ! -f out/ib-raw/ibroutes-$SUBNET/stale ]]
}

@test "--sudo runs the old command lines, and no shell" {
	stand_in sudo 'exec "$@"'
	PATH=$PWD/bin:$PATH on "$POD" netloc_ib_gather_raw --sudo 'a b;c'
	equal "$(head -1 calls)" "sudo /usr/sbin/ibnetdiscover -s -l -g -H -S -R -p -C ibsim0 -P 1"
	equal "$(grep -cE '^sudo /usr/sbin/ibroute -C ibsim0 -P 1 [0-9]+$' calls) $(wc -l <calls)" "10 11"
	equal "$(counts -i 'a b;c')" "10 32 0 48 10"
	run -2 on "$POD" netloc_ib_gather_raw --ibnetdiscover 'true; touch ran' out
	has "cannot run true; touch ran"
	[[ ! -e ran ]]
}

@test "a failed probe is no success, and loses nothing" {
	on "$POD" netloc_ib_gather_raw out
	before=$(fingerprint out)
	stand_in ibnetdiscover 'exit 3'
	run -2 on "$POD" netloc_ib_gather_raw -f --ibnetdiscover bin/ibnetdiscover out
	has "failed with status 3"
	run -2 on "$POD" netloc_ib_gather_raw -f --ignore-errors --ibnetdiscover bin/ibnetdiscover out
	has "gave no fabric"

	lid=$(ask '.[0].lid' list switches -i out)
	stand_in ibroute "/usr/sbin/ibroute \"\$@\"; ((\$5 != $lid))"
	run -1 on "$POD" netloc_ib_gather_raw -f --ibroute bin/ibroute out
	has "-P 1 $lid failed" keeping
	equal "$(fingerprint out)" "$before"
	stand_in cut '/usr/sbin/ibroute "$@" | head -20'
	run -1 on "$POD" netloc_ib_gather_raw -f --ibroute bin/cut out
	has "is cut short" keeping
	equal "$(fingerprint out)" "$before"
	run -1 on "$POD" netloc_ib_gather_raw --ibroute bin/ibroute fresh
	has "9 tables"
	equal "$(counts -i fresh)" "10 32 0 48 9"
	run -0 on "$POD" netloc_ib_gather_raw -f --ignore-errors --ibroute bin/ibroute fresh
	equal "$(counts -i fresh)" "10 32 0 48 10"
}

@test "nor is a scan with gaps" {
	start_lab sim gpu-pod
	lab console sim "Error \"$(lab id sim leaf7)\" 100 25"
	NETLOC_TIMEOUT=50 run -1 on sim netloc_ib_gather_raw out
	has leaf7
	run -1 netloc info -i out
}

@test "--force-subnet chooses the port, and may name the files" {
	on "$POD" netloc_ib_gather_raw --force-subnet ibsim0:1 --force-subnet fec0:0000:0000:00AB:ibsim0:1 out
	equal "$(cd out/ib-raw && echo *.txt)" "ib-subnet-$SUBNET.txt ib-subnet-fec0:0000:0000:00ab.txt"
	run -2 on "$POD" netloc_ib_gather_raw --force-subnet mlx5_9:1 none
	has "there is no port mlx5_9:1"
	run -1 on "$POD" netloc_ib_gather_raw --force-subnet mlx5_9:1 --force-subnet ibsim0:1 some
	has "there is no port mlx5_9:1" "10 tables"
	run -0 on "$POD" netloc_ib_gather_raw --ibroute ibroute --force-subnet="$SUBNET":{ibsim0,mlx5_9}:1 twice
	has "mlx5_9:1 is left out"
	for bad in ibsim0 :1 -x:1 "$SUBNET:1" ibsim0:300; do
		run -1 on "$POD" netloc_ib_gather_raw --force-subnet="$bad" none
		has "--force-subnet takes"
	done
	[[ ! -e none ]]
}

@test "--dry-run runs and writes nothing, and --sleep waits between probes" {
	stand_in ibnetdiscover "echo \"SW 4 1 0x0000000000000100 4x SDR 'lone'\""
	stand_in ibroute 'date +%s%N'
	flags=(--ibnetdiscover bin/ibnetdiscover --ibroute bin/ibroute --force-subnet "$SUBNET:none_0:2")
	run -0 netloc_ib_gather_raw --dry-run "${flags[@]}" out
	has "would run bin/ibroute -C none_0 -P 2 LID"
	[[ ! -e out && ! -e calls ]]
	began=$(date +%s%N)
	netloc_ib_gather_raw --ignore-errors --sleep 1 "${flags[@]}" out
	(($(cat out/ib-raw/*/*-4.txt) - began >= 1000000000))
	run -1 netloc_ib_gather_raw --sleep soon "${flags[@]}" out
	run -1 netloc_ib_gather_raw
}
