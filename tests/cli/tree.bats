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

@test "each folder includes only what the architecture lets it use" {
	cd "$TOP/netloc"
	for folder in */; do
		folder=${folder%/}
		allowed=$(sed -n "s/^| \`$folder\` | .* |\(.*\)|\$/core $folder \1/p" ../docs/architecture.md |
			tr -d , | xargs -n 1 | sort -u)
		used=$(sed -n 's|^#include "\(netloc/\)\?\([a-z]*\)/.*|\2|p' "$folder"/*.[ch] | grep -vx netloc | sort -u)
		equal "$folder: $(comm -13 <(echo "$allowed") <(echo "$used"))" "$folder: "
	done
}
