# Turn a command's --help into the scdoc source of the man page called `name`.

function escaped(text) {
	gsub(/[\\*_]/, "\\\\&", text)
	# These would begin a list, a table, a heading or a comment.
	sub(/^[-.|[\]#;]/, "\\\\&", text)
	return text
}

# Indented lines stay as they are.
function set_literal(wanted) {
	if (wanted != is_literal)
		print wanted ? "\n```" : "```\n"
	is_literal = wanted
}

function begin_section(title) {
	set_literal(0)
	printf "\n# %s\n\n", section = title
}

NR == 1 {
	usage = substr($0, length("Usage: ") + 1)
	next
}

NR == 2 {
	printf "%s(1) \"hwloc-netloc @VERSION@\"\n", name
	begin_section("NAME")
	print escaped(name " - " tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2))
	begin_section("SYNOPSIS")
	match(usage, /^[a-z_ ]*[a-z]/)
	print "*" escaped(substr(usage, 1, RLENGTH)) "*" escaped(substr(usage, RLENGTH + 1))
	begin_section("DESCRIPTION")
}

/^(Options|Examples):$/ {
	begin_section(toupper(substr($0, 1, length($0) - 1)))
	next
}

section == "OPTIONS" && match($0, /^ +(-., )?--[a-z-]+ /) {
	flag = substr($0, 1, RLENGTH - 1)
	rest = substr($0, RLENGTH + 1)
	value = match(rest, /^[^ ]+/) ? substr(rest, 1, RLENGTH) : ""
	rest = substr(rest, length(value) + 1)
	sub(/^ +/, "", flag)
	sub(/^ +/, "", rest)
	printf "*%s*%s\n\t%s.\n\n", flag, value ? " _" value "_" : "", escaped(rest)
	next
}

/^  / {
	set_literal(1)
	print "  " $0
	next
}

{
	set_literal(0)
	# A list of columns is one word, which could not be broken.
	if (/^Columns: /)
		gsub(/,/, ", ")
	print escaped($0)
}

END {
	begin_section("SEE ALSO")
	print "*netloc*(1), *netloc.conf*(5), and the manual in _@docdir@_."
}
