#!/usr/bin/env bats
# Faults that are planted in the lab are each named once, and are gone once repaired.
load common

@test "on a GPU pod" {
	run -0 campaign.py 1 "${PAIRS:-4}" gpu-pod --groups 3 --spines 5
	[[ $output == "8 faults and "*" named; "* ]]
}

@test "on a fat tree of three tiers" {
	ENGINE=ftree run -0 campaign.py 1 "${PAIRS:-0}" fat-tree 8
	[[ $output == "6 faults and "*" named; "* ]]
}

@test "on a fat tree of two" {
	run -0 campaign.py 1 "${PAIRS:-4}" fat-tree 8 --tiers 2 --hosts 3
	[[ $output == "6 faults and "*" named; "* ]]
}
