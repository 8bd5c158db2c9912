#!/usr/bin/env bats
load common

setup_file() {
	start_pod
	lab down "$POD"
	export XML=$SNAPSHOT/$DEFAULT-nodes.xml
}

@test "the pod and random fabrics are valid, and keep upstream's rules" {
	for seed in {1..60}; do
		random-xml "$seed" >"$seed.xml"
	done
	validate "$XML" ./*.xml
}

@test "the schema and the rules can fail" {
	sed 's/ speed="HDR"/ speed="fast"/' "$XML" >schema.xml
	run ! xmllint --noout --schema "$INSTALLED/share/hwloc-netloc/netloc.xsd" schema.xml
	sed 's/ logical_id="3"/ logical_id="4"/' "$XML" >rules.xml
	run -1 netloc_rules.py rules.xml
}

@test "the pod's spines merge, and its links have their true rate" {
	equal "$(xmllint --xpath 'concat(//partition/@name, " ", //node[@virtual]/@size, " ",
		count(//partition), " ", //link/@bandwidth)' "$XML")" "gpu 2 1 200.000000"
}

@test "a partition holds only what its routes cross" {
	sed 's/name="gpu01"/name="io1"/; s/name="gpu02"/name="io2"/; /<lft/d' "$XML" |
		netloc export xml -i - >two.xml
	equal "$(xmllint --xpath 'concat(count(//partition[@name="io"]//node[@type="SW"]), " ",
		count(//partition[@name="gpu"]/*/nodes/node[@type="SW"]))' two.xml)" "7 9"
}

@test "a truncated file is refused with its name and line" {
	head -n 100 "$XML" >cut.xml
	run -2 netloc info -i cut.xml
	[[ $output == "netloc: cut.xml:10"[01]": the file ends early" ]]
}

@test "a foreign or broken file is refused with its name and line" {
	printf '<?xml version="1.0"?>\n\n<svg/>\n' >foreign.xml
	run -2 netloc info -i foreign.xml
	has "foreign.xml:3: this XML describes no fabric"
	line=$(grep -n -m 1 ' lid="' "$XML" | cut -d: -f1)
	sed "${line}s/ lid=\"/&x/" "$XML" >number.xml
	run -2 netloc info -i number.xml
	has "number.xml:$line: lid must be a number"
	sed '20s/</<</' "$XML" >syntax.xml
	run -2 netloc info -i syntax.xml
	has "syntax.xml:20: bad XML"
}

@test "a byte that is not in the declared encoding is named as the cause" {
	for encoding in UTF-8 EUC-JP; do
		LC_ALL=C sed "1s/UTF-8/$encoding/; s/leaf1/&\xff\xff/" "$XML" >bytes.xml
		run -2 netloc info -i bytes.xml
		has "bad XML" encoding
	done
}

@test "a DOCTYPE is refused, so no entity is ever expanded" {
	echo secret >secret
	sed "1a <!DOCTYPE machine [<!ENTITY x SYSTEM \"$PWD/secret\">]>
		s/<description>gpu01/&\&x;/" "$XML" >entity.xml
	run -2 netloc list adapters -i entity.xml --columns description
	has DOCTYPE
}

@test "what a later version adds is skipped, and a later major version is refused" {
	sed 's|<ibfabric version="1"|<ibfabric version="1.7" planes="4"|
		s|</device>|<optics><port num="99"/></optics>&|' "$XML" >later.xml
	netloc export xml -i later.xml | cmp - "$XML"
	sed 's|<ibfabric version="1"|<ibfabric version="2"|' "$XML" >major.xml
	run -2 netloc info -i major.xml
	has "format version 2" upgrade
}

@test "a file that an editor has saved gives the same fabric" {
	{ printf '\xef\xbb\xbf' && xmllint --format "$XML" | sed 's/$/\r/; 2a <!-- checked -->'; } >saved.xml
	netloc export xml -i saved.xml | cmp - "$XML"
}

@test "without our part, netloc's own gives the cables" {
	sed '/<ibfabric/,/<\/ibfabric>/d' "$XML" >plain.xml
	equal "$(netloc list links -i plain.xml)" "$(netloc list links -i "$XML")"
}

@test "an ibfabric element without cables takes them from netloc's part" {
	need_real_fabrics
	equal "$(counts -i "$REAL_FABRICS/netloc/minimal.xml")" "4 4 0 8 4"
	run -0 netloc route -i "$REAL_FABRICS/netloc/minimal.xml" cn01 cn04
	has "[1]leaf1[4] -4xEDR-> [1]spine2[2] -4xEDR-> [4]leaf2[2]"
}

@test "a stored zoo of odd nodes is written back as it was" {
	netloc export xml -i "$DATA/stored-1.xml" | cmp - "$DATA/stored-1.xml"
	equal "$(counts -i "$DATA/stored-1.xml")" "2 7 0 12 2"
}

@test "an element with too many attributes is refused, before libxml2 compares them all" {
	with() {
		awk -v count="$1" '/^<machine/ { sub(/>/, ""); printf "%s", $0; while (count--) printf " a%d=\"\"", count; $0 = ">" } 1' "$XML"
	}
	equal "$(with 1000 | counts -i -)" "10 32 0 48 10"
	for count in 2000 900000; do
		with $count >many.xml
		run -2 timeout 60 netloc info -i many.xml
		has "more than 1024 attributes"
	done
}
