#!/usr/bin/env bats
# The layout, as SVG shows it, and the files for Graphviz and other graph tools.
load common

# lay_out SOURCE: "kind name x y" for each box, in ./boxes.
lay_out() {
	netloc draw -i "$1" --all -o picture.svg
	svg_rules.py picture.svg >boxes
}

# levels COLUMN PATTERN: the different x (3) or y (4) of the boxes whose names match.
levels() {
	awk -v column="$1" -v pattern="^($2)\$" '$2 ~ pattern { print $column }' boxes | sort -gu
}

# ordered COLUMN PATTERN...: all that match each pattern lie before all that match the next.
ordered() {
	local pattern
	for pattern in "${@:2}"; do
		levels "$1" "$pattern" | grep . || return
	done >order
	sort -gcu order
}

@test "tiers lie one below the other, and a pod's boxes together" {
	generate.py fat-tree 4 >net
	lay_out net
	equal "$(cut -d' ' -f1 boxes | sort | uniq -c | xargs)" "16 host 20 switch"
	ordered 4 'core.*' 'spine.*' 'leaf.*' 'node.*'
	ordered 3 'spine[12]|leaf[12]|node0[1-4]' 'spine[34]|leaf[34]|node0[5-8]' 'spine[5-8]|leaf[5-8]|node(09|1.)'
	equal "$(grep -o '>pod [0-9]*<' picture.svg | xargs)" ">pod 0< >pod 1< >pod 2< >pod 3<"
}

@test "a host is one box below its rail group, whatever its name" {
	generate.py gpu-pod --alternate >net
	lay_out net
	equal "$(grep -c ^host boxes)" 8
	ordered 3 'leaf[1-4]|gpu0[1357]' 'leaf[5-8]|gpu0[2468]'
}

@test "the files are the same on every run, and whatever the order of the input" {
	for shape in 'fat-tree 4' 'torus 3 5' dragonfly 'random 1'; do
		# shellcheck disable=SC2086 # The shape has arguments.
		generate.py $shape >net
		awk -v RS= -v ORS='\n\n' '{ records[NR] = $0 } END { print records[1]; while (NR > 1) print records[NR--] }' net >reversed
		for format in html svg; do
			cmp <(netloc draw -i net --format $format) <(netloc draw -i reversed --format $format)
		done
	done
}

@test "a torus is a grid, also without some of its cables" {
	for size in '4 4' '5 6' '3 7'; do
		read -r rows columns <<<"$size"
		generate.py torus "$rows" "$columns" | recable.py cut,sw1-1:3 cut,sw2-3:4 >net
		lay_out net
		equal "$(levels 4 'sw.*' | wc -l) $(levels 3 'sw.*' | wc -l)" "$size"
		equal "$(levels 4 'sw1-.' | wc -l) $(levels 3 'sw.-2' | wc -l)" "1 1"
		ordered 3 'sw.-0' 'sw.-1' 'sw.-2' 'sw.-3'
	done
}

@test "a torus of three dimensions is planes, and a dragonfly groups" {
	generate.py torus 3 4 5 >net
	lay_out net
	equal "$(grep -c '>plane ' picture.svg)" 3
	generate.py dragonfly --groups 7 --switches 5 >net
	lay_out net
	equal "$(grep -c '>group ' picture.svg)" 7
}

@test "a switch that hangs off a torus makes no plane" {
	{
		generate.py --spare-ports 1 torus 5 5
		generate.py --spare-ports 1 --first-guid 1000 random 1 --switches 2 --hosts 2 |
			sed 's/;sw/;stub/; s/node/io/'
	} | recable.py remove,stub2 join,sw0-0:7,stub1:3 >net
	lay_out net
	equal "$(grep -c ^switch boxes) $(grep -c '>plane ' picture.svg)" "26 0"
}

@test "no boxes overlap in irregular fabrics, or in trees of any size" {
	for shape in 'random '{1..6}' --switches 40 --hosts 90' 'torus 12' 'fat-tree 12' \
		'fat-tree 64 --tiers 2' 'gpu-pod --groups 50 --spines 3' 'directors --edges 60'; do
		# shellcheck disable=SC2086
		generate.py $shape >net
		lay_out net
		equal "$(grep -c ^switch boxes)" "$(grep -c ^Switch net)"
	done
}

@test "every real fabric is drawn whole, in the shape of a screen" {
	need_real_fabrics
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	for source in avakas "$REAL_FABRICS"/fabrics/*.{ibnd,lst}; do
		lay_out "$source"
		equal "$(grep -c ^switch boxes) $(grep -c ^host boxes)" \
			"$(ask '.fabrics[0] | "\(.switches) \(.hosts)"' info -i "$source")"
		(($(xmllint --xpath 'number(/*/@height)' picture.svg) < 1400))
	done
}

@test "a slow cable is drawn in the warning's ink, and named below" {
	generate.py gpu-pod | recable.py rate,leaf2:5,1xHDR >net
	lay_out net
	equal "$(grep -c 'stroke="#d98a00".*class="marked"' picture.svg)" 1
	grep -q 'slow-link: leaf2:5 to spine1:2 runs at 1xHDR' picture.svg
	run -0 netloc draw -i net --format svg --ignore slow-link
	lacks 'class="marked"'
}

@test "bad arguments are named, and leave no file" {
	generate.py gpu-pod >net
	run -2 netloc draw -i net -o fabric.png
	has "neither .html nor .svg"
	run -2 netloc draw -i net -o fabric.html --format pdf
	has "html or svg, not 'pdf'"
	run -2 netloc draw -i net -o fabric.html --hosts gpu01,gpu99
	has gpu99
	run -2 netloc draw -i net -o fabric.html --diff missing
	has missing
	run -2 netloc draw -i net -o fabric.html --all
	has "only SVG takes --all"
	run -2 netloc export graphml -i net --all -o fabric.graphml
	has "only dot"
	equal "$(echo fabric*)" "fabric*"
}

# graphviz SOURCE ARGUMENT...: the layout, which Graphviz makes without a word, in ./plain.
graphviz() {
	netloc export dot -i "$@" -o graph.dot
	timeout 120 dot -Tplain graph.dot >plain 2>complaints
	equal "$(cat complaints)" ""
}

count_cables() {
	gvpr 'BEG_G { int n = 0; } E { n += (int)cables; } END_G { print(n); }' graph.dot
}

@test "Graphviz lays our DOT out in tiers, with every cable counted" {
	generate.py fat-tree 4 >net
	graphviz net
	awk '$1 == "node" && $2 !~ /"/ { print "switch", $2, $3, -$4 }' plain >boxes
	ordered 4 'core.*' 'spine.*' 'leaf.*'
	equal "$(levels 4 '.*' | wc -l) $(grep -c ^node plain) $(count_cables)" "3 28 48"
	graphviz net --all
	equal "$(grep -c ^node plain) $(count_cables)" "36 48"
	generate.py torus 4 5 >net
	graphviz net
	equal "$(count_cables)" 80
}

@test "Graphviz makes real fabrics no more than five times as wide as tall" {
	need_real_fabrics
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	for source in avakas "$REAL_FABRICS"/fabrics/{selene,ndr}*; do
		graphviz "$source"
		awk 'NR == 1 { exit !($3 < 5 * $4) }' plain
	done
}

@test "GraphML has each switch and host once, and each cable with its ends" {
	generate.py gpu-pod | recable.py rate,leaf2:5,1xHDR >net
	netloc export graphml -i net -o graph.xml
	equal "$(graphml2gv graph.xml 2>/dev/null | gc -n -e | awk '{ print $1, $2 }')" "18 48"
	equal "$(xmllint --xpath '//*[*[@key="rate"]="1xHDR"]/*/text()' graph.xml | xargs)" "leaf2:5 spine1:2 1xHDR 50"
}

@test "in GraphML by ports no path crosses a host, and ids outlast a change" {
	generate.py gpu-pod | recable.py remove,spine{1,2} >apart
	for format in graphml graphml-ports; do
		netloc export "$format" -i apart | graphml2gv 2>/dev/null | gc -c | awk '{ print $1 }'
	done >parts
	equal "$(xargs <parts)" "2 8"
	ids() {
		netloc export graphml-ports -i - | grep -o '<\(node\|edge\) id="[^"]*"' | sort
	}
	generate.py gpu-pod | ids >before
	equal "$(uniq before | wc -l)" $((10 + 32 + 48))
	generate.py gpu-pod | recable.py remove,gpu01:mlx5_0 cut,leaf2:{5,6} | ids >after
	equal "$(comm -13 before after)/$(comm -23 before after | wc -l)" /4
	generate.py gpu-pod | netloc export graphml-ports -i - >graph.xml
	equal "$(xmllint --xpath 'concat(//*[@id="0x0200000001000010:1"]/*[@key="name"], " ", //*[@id="0x0200000001000010:1"]/*[@key="host"])' graph.xml)" "gpu01:mlx5_1 gpu01"
}

@test "a node's description stays text in SVG, DOT and GraphML" {
	hostile_pod >net
	lay_out net
	equal "$(wc -l <boxes)" 18
	run -1 grep -c 'script>\|<img' picture.svg
	graphviz net --all
	equal "$(grep -c ^node plain) $(count_cables)" "18 48"
	netloc export graphml -i net -o graph.xml
	run -0 xmllint --xpath 'string(/)' graph.xml
	has '</script><img src=x onerror=alert(1)><!--' '</title>]]>&amp; "q" \"]; x -- y \N'
}
