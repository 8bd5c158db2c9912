netloc(1) "hwloc-netloc @VERSION@"

# NAME

netloc - gather an InfiniBand fabric, store it, and answer questions about it

# SYNOPSIS

*netloc* _COMMAND_ [_OPTION_]... [_OPERAND_]...

*netloc* *--help* | *--version*

# DESCRIPTION

*netloc gather* scans an InfiniBand fabric, and stores its switches, adapters (HCAs), cables and
forwarding tables (LFTs) in a directory called a _snapshot_. The other commands, the hwloc plugin
and *libnetloc*(3) read that snapshot. To do so they need no privileges, and send nothing to the
fabric.

# COMMANDS

@commands@

Flags cannot be abbreviated.

# SOURCES

*-i* _SOURCE_ tells a command where to get the fabric from: a snapshot, a dump such as the output of
*ibnetdiscover*(8), a directory of dumps, *-* for standard input, or *live* for a scan. It may be
repeated, and inputs that share a switch are joined into one fabric. Without *-i*, the source is
*NETLOC_SOURCE*, or else the system snapshot.

# NAMES

You can name a host (gpu07), one of its HCAs (gpu07:mlx5_0) or a switch (leaf3), or give a GUID or a
LID (lid:9). A host's name may differ in case, or add or leave out the domain, as long as only one
host fits. Sets of hosts are in Slurm's notation, as in 'gpu[01-16],login1'.

# EXIT STATUS

*0*
	All is well.

*1*
	The command ran, and found a fault, a difference, a broken route, or gaps in its input.

*2*
	The command could not run.

# ENVIRONMENT

*NETLOC\_*\*
	Each option of *netloc.conf*(5) has such a variable, which overrides the file.

*NO_COLOR*
	Reports use colour on a terminal, unless this is set and not empty.

# FILES

_@localstatedir@/lib/netloc_
	The system snapshot.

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
