lstopo-netloc(1) "hwloc-netloc @VERSION@"

# NAME

lstopo-netloc - show a machine's topology with its InfiniBand fabric

# SYNOPSIS

*lstopo-netloc* [*--netloc*[=_SOURCE_]] [_LSTOPO ARGUMENT_]...

# DESCRIPTION

*lstopo-netloc* runs the real *lstopo*(1), and adds the fabric's switches and adapters (HCAs) to
what it shows. It also works with an hwloc that cannot load plugins.

With _@pkglibexecdir@/bin_ first on *PATH*, *lstopo --netloc* does the same, and plain *lstopo* is
unchanged.

# OPTIONS

*--netloc*=_SOURCE_
	Where to get the fabric from: a snapshot, a dump, or *live* for a scan. The default is
	*NETLOC_SOURCE*, or else the system snapshot. If there is neither, the fabric is scanned.

Every other argument goes to lstopo.

# ENVIRONMENT

*NETLOC_SCOPE*
	How much to show. *fabric*, the default of this command, shows every node. *near* shows this
	host's leaf switches, the HCAs on them, and the switches directly above them. *local* shows only
	the switch port of each of this host's HCAs.

*NETLOC_HOST*
	Show the fabric as if this machine were the named host.

# EXIT STATUS

That of lstopo, or 2 if the source cannot be used.

# EXAMPLES

```
    lstopo-netloc picture.png
    NETLOC_SCOPE=near lstopo-netloc --of console
    lstopo-netloc --netloc=fabric.txt -i gpu07.xml --of console
```

# SEE ALSO

*lstopo*(1), *netloc*(1), *netloc.conf*(5), and the manual in _@docdir@_.
