#!/usr/bin/env bats
# Stock lstopo through the wrapper.
load common

setup_file() {
	start_pod
	export HOST=$POD/hosts/gpu06.xml
}

@test "lstopo shows each adapter's switch port, and the fabric by tier" {
	run -0 stock lstopo-netloc --netloc="$SNAPSHOT" -i "$HOST" --of console
	[[ $(as_hwloc_2 <<<"$output") == *'"nvml1"'*'OpenFabrics "mlx5_1"'$'\n'*'Misc(IBLink) leaf6:2 4xHDR'* ]]
	[[ $output == *"Misc(IBFabric) $DEFAULT"*"spine switches"*spine2*"leaf switches"*leaf8*gpu08:mlx5_3* ]]
}

@test "in a picture, a link has the colour of its switch, and this host stands out" {
	stock lstopo-netloc --netloc="$SNAPSHOT" -i "$HOST" out.xml
	style() {
		xmllint --xpath "string(//object[@name='$1']/info[@name='lstopoStyle']/@value)" out.xml
	}
	equal "$(style 'leaf6:2 4xHDR')" "$(style leaf6)"
	[[ $(style leaf6) && $(style leaf6) != "$(style leaf5)" && $(style gpu06:mlx5_1) ]]
	[[ ! $(style leaf1) && ! $(style gpu05:mlx5_1) ]]
	stock lstopo-netloc --netloc="$SNAPSHOT" -i "$HOST" --of svg >out.svg
	xmllint --noout out.svg
}

@test "it never attaches twice, nor fails to after the objects were filtered out" {
	export NETLOC_SOURCE=$SNAPSHOT
	stock lstopo-netloc -i "$HOST" once.xml
	stock lstopo-netloc -i once.xml twice.xml
	cmp once.xml twice.xml
	lstopo -i once.xml --filter misc:none bare.xml
	stock lstopo-netloc -i bare.xml again.xml
	diff <(sed 's/ gp_index="[0-9]*"//' once.xml) <(sed 's/ gp_index="[0-9]*"//' again.xml)
}

@test "without a snapshot it scans, and with one it does not" {
	install_privately
	run -0 stock on "$POD" lstopo-netloc --of xml
	has 'name="NetlocHost" value="gpu01"' 'name="spine2"'
	on "$POD" netloc gather --name stored
	run -0 stock on "$POD" lstopo-netloc --of console
	has "Misc(IBFabric) stored"
}

@test "with the opt-in directory on PATH, lstopo takes --netloc and is otherwise unchanged" {
	plain=$(lstopo -i "$HOST" --of xml)
	PATH=$INSTALLED/libexec/hwloc-netloc/bin:$PATH
	export NETLOC_SOURCE=$SNAPSHOT
	equal "$(lstopo -i "$HOST" --of xml)" "$plain"
	run -0 stock lstopo -i "$HOST" --netloc --of xml
	has 'subtype="IBSwitch"'
	equal "$(ls)" ""
}

@test "hwloc's own plugins stay loaded" {
	need_plugins
	HWLOC_PLUGINS_VERBOSE=1 lstopo --of console 2>&1 | grep -o "descriptor .hwloc_[a-z_]*" | sort -u >plain
	HWLOC_PLUGINS_VERBOSE=1 stock lstopo-netloc --netloc="$SNAPSHOT" --of console 2>&1 |
		grep -o "descriptor .hwloc_[a-z_]*" | sort -u >wrapped
	[[ -s plain ]]
	equal "$(comm -3 plain wrapped | grep -o 'hwloc_.*')" hwloc_netloc
}

@test "the source may be a pipe" {
	run -0 stock lstopo-netloc --netloc=- --of console <"$SNAPSHOT/$DEFAULT-nodes.xml"
	has "Misc(IBSwitch) leaf8"
}

@test "a source that cannot be used is one message and status 2" {
	run -2 stock lstopo-netloc --netloc=nowhere out.png
	equal "$output" "lstopo-netloc: cannot open nowhere: No such file or directory"
	[[ ! -e out.png ]]
	install_privately
	FAKE_PORTS='' LD_PRELOAD=$BUILD/tests/helpers/.libs/fake-ports.so run -2 lstopo-netloc
	has "no snapshot" "no InfiniBand adapter"
}

# PLUGINLESS_HWLOC is the prefix of a real one. Otherwise the stock lstopo is kept from its plugins.
use_pluginless_lstopo() {
	mkdir bin
	if [[ ${PLUGINLESS_HWLOC:-} ]]; then
		ln -s "$PLUGINLESS_HWLOC/bin/lstopo" bin/
	else
		printf '#!/bin/sh\nunset HWLOC_PLUGINS_VERBOSE\nHWLOC_PLUGINS_PATH=/nowhere exec %s "$@"\n' \
			"$(command -v lstopo)" >bin/lstopo
		chmod +x bin/lstopo
	fi
	PATH=$PWD/bin:$PATH
}

@test "an lstopo that cannot load plugins shows the same fabric" {
	export NETLOC_SOURCE=$SNAPSHOT
	stock lstopo-netloc -i "$HOST" --of console >whole
	NETLOC_SCOPE=near stock lstopo-netloc --no-io -i "$HOST" --of console | grep -v IBLink >near
	use_pluginless_lstopo
	lstopo-netloc -i "$HOST" --of console | diff - whole
	NETLOC_SCOPE=near lstopo-netloc --no-io -i "$HOST" --of console | grep -v IBLink | diff - near
	lstopo-netloc --host gpu01 --of ascii | grep "rail 1: leaf2, 2 uplinks"
	NETLOC_EXPORT=saved lstopo-netloc -i "$HOST" --of console >/dev/null
	equal "$(counts -i saved)" "$(counts)"
	run -0 stock on "$POD" lstopo-netloc --netloc=live --of xml
	has 'name="NetlocHost" value="gpu01"' 'name="spine2"'
	run -2 lstopo-netloc -i nowhere.xml out.svg
	[[ ! -e out.svg ]]
}

@test "the lstopo of hwloc 3 is asked for XML that hwloc 2 reads" {
	mkdir bin
	cat >bin/lstopo <<-END
		#!/bin/bash
		unset HWLOC_PLUGINS_VERBOSE
		case "\$*" in
		--version) echo lstopo 3.0.0 ;;
		*"--of xml"*) echo '<topology version="3.0"/>' ;;
		*) HWLOC_PLUGINS_PATH=/nowhere exec $(command -v lstopo) "\${@/#v2xml/xml}" ;;
		esac
	END
	chmod +x bin/lstopo
	PATH=$PWD/bin:$PATH run -0 lstopo-netloc --netloc="$SNAPSHOT" -i "$HOST" --of console
	has "Misc(IBLink) leaf6:2 4xHDR"
}

@test "annotated XML gives a program without the plugin what the plugin would" {
	netloc annotate -i "$SNAPSHOT" "$HOST" -o annotated.xml
	HWLOC_XMLFILE=annotated.xml run -0 hwloc-client keep-all
	has NetlocHost=gpu06 NetlocSwitch=leaf5 Misc=4
	netloc annotate -i "$SNAPSHOT" --host gpu02 --scope near >here.xml
	HWLOC_XMLFILE=here.xml run -0 hwloc-client keep-all
	has NetlocHost=gpu02 Misc=25
}
