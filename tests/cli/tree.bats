#!/usr/bin/env bats
# The source tree itself.
load common

@test "the tarball has every file that building, testing and packaging need, and nothing that was built" {
	[[ -e $TOP/.git ]] || skip "this is no git clone"
	MAKEFLAGS='' make -s -C "$BUILD" distdir distdir="$PWD/dist"
	git -C "$TOP" -c safe.directory="$TOP" ls-files | grep -v '^\.' | sort >tracked
	equal "$(find dist -type f -printf '%P\n' | sort | comm -23 tracked -)" ""
	equal "$(find dist -type f -printf '%P\n' | while read -r file; do [[ -e $TOP/$file ]] || echo "$file"; done)" ""
}

@test "the Debian packages have the version of the sources" {
	equal "$(sed -n '1s/.*(\(.*\)).*/\1/p' "$TOP/contrib/debian/changelog")" "$(netloc --version | grep -o '[0-9.]*$')"
}

# uses FILE...: "FOLDER USED" for each folder of netloc/ that these files of it include.
uses() {
	grep -H '^#include "netloc/.*/' -- "$@" | sed 's|^./||; s|/[^/]*:#include "netloc/| |; s|/[^/]*"$||' | sort -u
}

# The folder itself, or the nearest above it, that has a row in the architecture.
row_of() {
	while [[ $1 == */* ]] && ! grep -q "^| \`$1\` |" "$TOP/docs/architecture.md"; do
		set -- "${1%/*}"
	done
	echo "$1"
}

# Of such lines, those that the architecture does not allow.
forbidden() {
	local folder used allowed
	while read -r folder used; do
		folder=$(row_of "$folder") used=$(row_of "$used")
		allowed=$(sed -n "s:^| \`$folder\` | .* |\(.*\)|\$:util $folder \1:p" "$TOP/docs/architecture.md" | tr -d ,)
		[[ " $allowed " == *" $used "* ]] || echo "$folder uses $used"
	done
}

@test "each folder includes only what the architecture lets it use" {
	cd "$TOP/netloc"
	equal "$(uses ./*/*.[ch] ./*/*/*.[ch] | forbidden)" ""
	equal "$(echo "util model" | forbidden)" "util uses model"
}

# calls OBJECT...: "CALLER CALLED" for each two objects of which the first needs the second.
calls() {
	nm -A -g "$@" | awk '{ sub(/:.*/, "", $1) }
		$(NF - 1) == "U" { needs[$1 " " $NF] }
		$(NF - 1) != "U" { home[$NF] = $1 }
		END { for (need in needs) { split(need, pair); if (pair[2] in home) print pair[1], home[pair[2]] } }'
}

@test "no files call each other in a circle" {
	objects=()
	for source in "$TOP"/{netloc,plugin,utils}/{,*/,*/*/}*.c; do
		source=${source#"$TOP"/}
		# Automake puts the target's name before that of an object with flags of its own.
		for object in "$BUILD/${source%/*}"/{,.libs/}{,*_*-}"$(basename "$source" .c).o"; do
			[[ ! -f $object ]] || objects+=("$object")
		done
	done
	calls "${objects[@]}" >edges
	grep -q 'builder/.*finish.o .*builder/.*names.o$' edges
	tsort edges >/dev/null
}
