netloc(1) "hwloc-netloc @VERSION@"

# NAME

netloc - gather an InfiniBand fabric, store it, and answer questions about it

# SYNOPSIS

*netloc* _COMMAND_ [_OPTION_]... [_OPERAND_]...

*netloc* *--help* | *--version*

# DESCRIPTION

*netloc gather* stores a fabric's switches, cables and forwarding tables as a _snapshot_. The
other commands, hwloc's plugin and *libnetloc*(3) read that, without privileges and without
touching the fabric.

# COMMANDS

@commands@

Flags must be written in full.

# SOURCES

*-i* _SOURCE_ is a snapshot, a dump such as the output of *ibnetdiscover*(8), a directory of dumps,
*-* for standard input, or *live* for a scan. Inputs that share a switch are parts of one fabric.
The default is *NETLOC_SOURCE*, and then the system's snapshot.

# NAMES

A node is named by its host (gpu07), its device (gpu07:mlx5_0), its switch name (leaf3), its GUID,
or its LID (lid:9). Sets of hosts are in Slurm's notation, as in 'gpu[01-16],login1'.

# EXIT STATUS

*0*
	All is well.

*1*
	It ran, and found a fault, a difference, a broken route, or gaps in its input.

*2*
	It could not run.

# ENVIRONMENT

*NETLOC\_*\*
	The options of *netloc.conf*(5), which they override.

*NO_COLOR*
	If it is not empty, reports have no colour. They have none either unless they go to a terminal.

# FILES

_@localstatedir@/lib/netloc_
	The system's snapshot.

_@sysconfdir@/netloc.conf_
	The options.

# EXAMPLES

```
    sudo netloc gather
    netloc check
    netloc route gpu01 gpu07
    netloc draw -o fabric.html
    netloc list hosts -i fabric.txt
```

# SEE ALSO

*lstopo-netloc*(1), *libnetloc*(3), *netloc.conf*(5), and the manual in _@docdir@_, which also
covers old netloc's commands, such as *netloc_ib_gather_raw*(1).
