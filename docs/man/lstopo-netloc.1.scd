lstopo-netloc(1) "hwloc-netloc @VERSION@"

# NAME

lstopo-netloc - show a machine's topology with its InfiniBand fabric

# SYNOPSIS

*lstopo-netloc* [*--netloc*[=_SOURCE_]] [*--host* _NAME_] [_LSTOPO ARGUMENT_]...

# DESCRIPTION

*lstopo-netloc* runs the real *lstopo*(1), and adds the fabric's switches and adapters (HCAs) to
what it shows. A picture or a window has a summary: this host's rails, its leaves with their hosts and
uplinks, the switches above them, and the cables that are down, slow or miscabled. Text and XML have
the whole fabric. It also works with an hwloc that cannot load plugins.

With _@pkglibexecdir@/bin_ first on *PATH*, *lstopo --netloc* does the same, and so do
*lstopo-no-graphics* and *hwloc-ls*. Without the flag they are unchanged.

# OPTIONS

*--netloc*=_SOURCE_
	Where to get the fabric from: a snapshot, a dump, or *live* for a scan. The default is
	*NETLOC_SOURCE*, or else the system snapshot. If there is neither, the fabric is scanned.

*--host* _NAME_
	Show this host of the fabric: from its stored hwloc XML, or else only its HCAs.

Every other argument goes to lstopo.

# ENVIRONMENT

*NETLOC_SCOPE*
	How much to show. *summary* is the default for pictures, and *fabric*, which shows every node, for
	text and XML. *near* shows this
	host's leaf switches, the HCAs on them, and the switches directly above them. *local* shows only
	the switch port of each of this host's HCAs.

*NETLOC_HOST*
	Show the fabric as if this machine were the named host.

# EXIT STATUS

That of lstopo, or 2 if the source cannot be used.

# EXAMPLES

```
    lstopo-netloc picture.png
    lstopo-netloc --host gpu07 --of ascii
    NETLOC_SCOPE=near lstopo-netloc --of console
    lstopo-netloc --netloc=fabric.txt -i gpu07.xml --of console
```

# SEE ALSO

*lstopo*(1), *netloc*(1), *netloc.conf*(5), and the manual in _@docdir@_.
